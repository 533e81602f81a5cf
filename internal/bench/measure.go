package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime/pprof"
	"slices"
	"strings"
	"time"
)

// A sample is one side's work, done once in a process of its own.
type sample struct {
	Time    time.Duration
	PeakMiB float64
	Note    string
}

// sides holds each piece of work. It returns a note that shows what was done.
var sides = map[string]func(args []string) (string, error){
	"agentready": checkFolder, "kin-openapi": loadKin, "libopenapi": loadLibopenapi, "yaml-nodes": parseYAML,
	"scan-sites": scanSites, "net/http": requestSites, "scan-suite": scanSuite, "same-requests": repeatRequests,
	"scan-folder": scanFolder, "read-folder": readFolder,
}

func runSide(args []string) error {
	suffix := "." + strings.ReplaceAll(args[0], "/", "-")
	if name := os.Getenv("CPUPROFILE"); name != "" {
		f, err := os.Create(name + suffix)
		if err != nil {
			return err
		}
		if err := pprof.StartCPUProfile(f); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	start := time.Now()
	note, err := sides[args[0]](args[1:])
	if err != nil {
		return err
	}
	s := sample{Time: time.Since(start), Note: note}
	if name := os.Getenv("MEMPROFILE"); name != "" {
		var profile bytes.Buffer
		if err := cmp.Or(pprof.Lookup("allocs").WriteTo(&profile, 0), os.WriteFile(name+suffix, profile.Bytes(), 0o600)); err != nil {
			return err
		}
	}
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return err
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	if _, err := fmt.Sscan(peak, &s.PeakMiB); err != nil {
		return err
	}
	s.PeakMiB /= 1024
	return json.NewEncoder(os.Stdout).Encode(s)
}

func self(args ...string) *exec.Cmd {
	cmd := exec.Command("/proc/self/exe", args...)
	cmd.Stderr = os.Stderr
	return cmd
}

// measure runs the sides in turn, several times over, and prints and returns the
// medians of each. A side is its name and its arguments.
func measure(runs int, list ...[]string) ([]sample, error) {
	samples := make([][]sample, len(list))
	for range runs {
		for i, side := range list {
			var s sample
			out, err := self(append([]string{"side"}, side...)...).Output()
			if err := cmp.Or(err, json.Unmarshal(out, &s)); err != nil {
				return nil, fmt.Errorf("%s: %w", side[0], err)
			}
			samples[i] = append(samples[i], s)
		}
	}
	medians := make([]sample, len(list))
	for i, all := range samples {
		slices.SortFunc(all, func(a, b sample) int { return cmp.Compare(a.PeakMiB, b.PeakMiB) })
		peak := all[runs/2].PeakMiB
		slices.SortFunc(all, func(a, b sample) int { return cmp.Compare(a.Time, b.Time) })
		medians[i] = sample{all[runs/2].Time, peak, all[runs/2].Note}
		fmt.Printf("%-12s %9.1f ms %6.0f MiB  %s\n", list[i][0], medians[i].Time.Seconds()*1000, peak, medians[i].Note)
	}
	return medians, nil
}
