// Logging shows hooks that feed log/slog: a line for each scan, each check and
// each request, with its site and its duration.
//
//	go run ./examples/logging example.com example.org
package main

import (
	"context"
	"log"
	"log/slog"
	"net/url"
	"os"
	"slices"
	"time"

	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/report"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: logging SITE...")
	}
	logger := slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug}))
	scanner, err := agentready.New(agentready.WithHooks(logTo(logger)))
	if err != nil {
		log.Fatal(err)
	}
	for _, err := range scanner.ScanAll(context.Background(), slices.Values(os.Args[1:])) {
		if err != nil {
			logger.Error("not scanned", "error", err)
		}
	}
}

type loggerKey struct{}

// logTo returns hooks that log scans at level info, and checks and requests at debug.
func logTo(logger *slog.Logger) agentready.Hooks {
	// Scans run at once, so each carries a logger that names its site.
	of := func(ctx context.Context) *slog.Logger { return ctx.Value(loggerKey{}).(*slog.Logger) }
	return agentready.Hooks{
		ScanStarted: func(ctx context.Context, site string) context.Context {
			return context.WithValue(ctx, loggerKey{}, logger.With("site", site))
		},
		RequestEnded: func(ctx context.Context, x check.Exchange) {
			request := of(ctx).With("method", x.Request.Method, "url", withoutQuery(x.Request.URL), "took", x.Took)
			if x.Err != nil {
				request.WarnContext(ctx, "request failed", "cause", fetch.CauseOf(x.Err))
				return
			}
			request.DebugContext(ctx, "request", "status", x.Response.Status, "bytes", len(x.Response.Body))
		},
		CheckEnded: func(ctx context.Context, meta check.Meta, took time.Duration) {
			of(ctx).DebugContext(ctx, "check", "id", meta.ID, "took", took)
		},
		ScanEnded: func(ctx context.Context, rep *report.Report, err error) {
			if err != nil {
				of(ctx).ErrorContext(ctx, "scan failed", "error", err)
				return
			}
			of(ctx).InfoContext(ctx, "scan", "status", rep.Status, "score", rep.Score.String(),
				"requests", len(rep.Requests), "took", time.Duration(rep.DurationMS)*time.Millisecond)
		},
	}
}

// withoutQuery keeps tokens out of the log, as what hooks get is not redacted.
func withoutQuery(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	u.User, u.RawQuery = nil, ""
	return u.String()
}
