//go:build !unix

package cache

import "os"

// identify fails on Windows, where a program can set all of a file's times.
func identify(*os.File) (identity, bool) { return identity{}, false }
