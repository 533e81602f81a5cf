package cli

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestFixLosesNothingOnAFullDisk(t *testing.T) {
	if os.Getenv("FULL_DISK") == "" { // the limit is a process's, and would reach the log of "go test"
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), "FULL_DISK=1")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return
	}
	const patch = "Not yet applied.\n"
	inFolder(t, map[string]string{"robots.txt": misspeltRobots + strings.Repeat("\n#", 30), "old.patch": patch})
	before := read(t, "robots.txt")
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100, Max: usual.Max}); err != nil {
		t.Fatal(err)
	}
	patched, written := execute(t, "fix --offline --output old.patch robots.txt"), execute(t, "fix --offline --write robots.txt")
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Fatal(err)
	}
	if patched.status != exitUsage || written.status != exitUsage || read(t, "old.patch") != patch || read(t, "robots.txt") != before {
		t.Errorf("got %+v and %+v", patched, written)
	}
}
