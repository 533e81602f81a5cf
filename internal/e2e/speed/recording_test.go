//go:build unix

package speed

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/warc"
	"github.com/agentready/agentready/report"
)

func scanAll(b *testing.B, sites []string, opts ...agentready.Option) {
	out := must(report.NewWriter(io.Discard, report.JSON, report.WriterOptions{}))
	for r, err := range must(agentready.New(opts...)).ScanAll(b.Context(), slices.Values(sites)) {
		must(0, out.Write(whole(r, err)))
	}
}

func record(b *testing.B, sites []string, web fetch.Fetcher) *os.File {
	file := must(os.Create(filepath.Join(b.TempDir(), "sites.warc.gz")))
	b.Cleanup(func() { must(0, file.Close()) })
	w := warc.NewWriter(file)
	scanAll(b, sites, agentready.WithFetcher(web), agentready.WithRecording(w))
	must(0, w.Index())
	return file
}

// cpuOf counts the server's time too, as that is in this process.
func cpuOf(work func()) float64 {
	var before, after syscall.Rusage
	runtime.GC()
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
	work()
	must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
	return float64(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano())
}

func BenchmarkRecord(b *testing.B) {
	_, sites, web := bakeries(b, 300, 0)
	var with, without float64
	for b.Loop() {
		with += cpuOf(func() { record(b, sites, web) })
		without += cpuOf(func() { scanAll(b, sites, agentready.WithFetcher(web)) })
	}
	b.ReportMetric(with/without, "x-their-cpu")
}

func BenchmarkReplayOfOneSite(b *testing.B) {
	_, sites, web := bakeries(b, 2000, 0)
	from := func(file *os.File) func() {
		return func() {
			recording := must(warc.NewReader(b.Context(), file, must(file.Stat()).Size()))
			whole(agentready.Scan(b.Context(), sites[100], agentready.WithReplay(recording)))
		}
	}
	beside(b, from(record(b, sites, web)), from(record(b, sites[:200], web)))
}
