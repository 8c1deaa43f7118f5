/** Where cold pages go: the contract of a page store, the plain file store, and the scratch files of any store. */
@NullMarked
package io.weir.internal.store;

import org.jspecify.annotations.NullMarked;
