/** Where results go: encoding, sorting, and files that appear only when complete. */
@NullMarked
package io.weir.cli.write;

import org.jspecify.annotations.NullMarked;
