/** Works out the changes that turn published rows into the right ones. */
@NullMarked
package io.weir.repair;

import org.jspecify.annotations.NullMarked;
