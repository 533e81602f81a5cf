//go:build !windows && (!unix || aix || solaris)

package cli

import "os"

// lock lets every run go on, as this system has no flock.
func lock(*os.File) bool { return true }
