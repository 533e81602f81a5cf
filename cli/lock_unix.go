//go:build unix && !aix && !solaris

package cli

import (
	"errors"
	"os"
	"syscall"
)

// lock reports false if another run holds f. The system ends a lock with its
// file or its process. Where files cannot be locked, the run goes on without.
func lock(f *os.File) bool {
	return !errors.Is(syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK)
}
