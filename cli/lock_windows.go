package cli

import (
	"errors"
	"os"
	"syscall"
	"unsafe"
)

// lock reports false if another run holds f. The system ends a lock with its
// file or its process. Where files cannot be locked, the run goes on without.
func lock(f *os.File) bool {
	const (
		failImmediately, exclusive = 1, 2
		lockViolation              = syscall.Errno(33)
	)
	// A lock here keeps readers out too, so it covers a byte that no file reaches.
	at := syscall.Overlapped{OffsetHigh: 1 << 30}
	locked, _, err := syscall.NewLazyDLL("kernel32.dll").NewProc("LockFileEx").
		Call(f.Fd(), failImmediately|exclusive, 0, 1, 0, uintptr(unsafe.Pointer(&at)))
	return locked != 0 || !errors.Is(err, lockViolation)
}
