//go:build !unix || aix || solaris

package main

import "os"

// lock does nothing without flock. Add no site while a scan writes to the file.
func lock(*os.File) bool { return true }
