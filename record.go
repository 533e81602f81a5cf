package agentready

import (
	"cmp"
	"context"
	"time"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/warc"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/driver"
)

// WithRecording writes to w all that each scan of a site is answered, failures
// too. A scan returns its report only once its recording is written, and an
// error if that fails. Unlike a report, a recording is not redacted.
func WithRecording(w *warc.Writer) Option { return func(c *config) { c.recording.writer = w } }

// WithReplay answers each scan of a site from its recording in r, with no request
// and no pause. Scanning a site that r lacks is an error that wraps
// [warc.ErrNoScan].
//
// A site is probed and sampled as it was when it was recorded, unless
// [WithProbe], [WithoutProbe] or [WithSample] says otherwise.
func WithReplay(r *warc.Reader) Option { return func(c *config) { c.recording.reader = r } }

// WithoutProbe judges as a scan without [WithProbe] does, even if that is given,
// or a replayed site was recorded with it.
func WithoutProbe() Option { return func(c *config) { c.recording.unprobed = true } }

// recording says where scans are recorded to, and replayed from.
type recording struct {
	writer   *warc.Writer
	reader   *warc.Reader
	unprobed bool
}

// run is [check.Run], with the scan of a site replayed and recorded.
func (r recording) run(ctx context.Context, job driver.Job, limits check.Limits, checks []check.Check) (driver.Result, error) {
	scan, isSite := warc.Scan{Site: job.Target + job.Path, Started: time.Now()}, weburl.IsAbsolute(job.Target)
	if isSite && r.reader != nil {
		replay, err := r.reader.Replay(ctx, scan.Site)
		if err != nil {
			return driver.Result{}, err
		}
		job.Fetcher, job.Probe, job.Sample = replay, job.Probe || replay.Probe, cmp.Or(job.Sample, replay.Sample)
		scan.Started = replay.Started
	}
	if job.Probe = job.Probe && !r.unprobed; !isSite || r.writer == nil {
		return check.Run(ctx, job, limits, checks...)
	}

	scan.Probe, scan.Sample = job.Probe, job.Sample
	recorder, err := r.writer.Begin(scan)
	if err != nil {
		return driver.Result{}, err
	}
	if server, ok := job.Fetcher.(fetch.FolderServer); ok {
		if folder := server.Folder(scan.Site); folder != nil {
			job.Fetcher = watchedFolder{server, recorder.Watch(folder)}
		}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	job.OnRequest = append(job.OnRequest, Hooks{RequestEnded: func(_ context.Context, x check.Exchange) {
		if err := recorder.Add(x.Request, x.Response, x.Err); err != nil {
			stop(err)
		}
	}}.onRequest)
	result, err := check.Run(ctx, job, limits, checks...)
	if err != nil {
		return driver.Result{}, err
	}
	return result, recorder.End()
}

// A watchedFolder is a fetcher whose folder is being recorded.
type watchedFolder struct {
	fetch.Fetcher
	folder *fetch.Folder
}

func (w watchedFolder) Folder(string) *fetch.Folder { return w.folder }
