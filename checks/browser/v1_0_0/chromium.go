package browser

import (
	"cmp"
	"context"
	_ "embed" // the page's scripts
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/browser"
	intercept "github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/internal/formats/actions"
)

var (
	//go:embed watch.js
	watchScript string
	//go:embed inspect.js
	inspectScript string
)

const (
	// pageTime bounds all that is done with a page, and loadTime the wait for it to settle.
	pageTime, loadTime = 20 * time.Second, 8 * time.Second
	// maxPending is the most requests that wait for an answer. A page that makes more is left to hang.
	maxPending = 2000
)

// Find returns the program that AGENTREADY_CHROMIUM names, or else the Chromium on PATH.
func Find() (string, error) {
	if named := os.Getenv("AGENTREADY_CHROMIUM"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("AGENTREADY_CHROMIUM names no Chromium: %w", err)
		}
		return path, nil
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New(`no Chromium is on PATH; install it, as with "apt install chromium", or name the program in AGENTREADY_CHROMIUM`)
}

// A chromium is the program, of which one runs at a time.
type chromium struct {
	path string
	turn chan struct{}
}

// options leave chromedp to pass --no-sandbox, which it does only as root.
func (c *chromium) options(isolated bool, scratch string) []chromedp.ExecAllocatorOption {
	opts := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(c.path), chromedp.Headless, chromedp.WindowSize(1280, 800), chromedp.ModifyCmdFunc(confine(isolated)),
		chromedp.Env("TMPDIR="+scratch, "XDG_CONFIG_HOME="+scratch, "XDG_CACHE_HOME="+scratch),
		// Interception misses sockets, early connections and WebRTC. These two stop them.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.Flag("webrtc-ip-handling-policy", "disable_non_proxied_udp"),
		chromedp.Flag("disable-features", "WebRtcHideLocalIpsWithMdns,MediaRouter,DialMediaRouteProvider,HttpsUpgrades,Translate"),
		chromedp.Flag("enable-features", "WebMCP"),
		chromedp.Flag("enable-blink-features", "ComputedAccessibilityInfo"),
		chromedp.Flag("js-flags", "--max-old-space-size=512"),
		chromedp.Flag("password-store", "basic"),
	}
	for _, name := range []string{
		"no-proxy-server", "disable-quic", "disable-background-networking", "disable-component-update", "disable-sync", "no-pings",
		"disable-extensions", "disable-default-apps", "disable-breakpad", "disable-gpu", "no-first-run", "use-mock-keychain",
	} {
		opts = append(opts, chromedp.Flag(name, true))
	}
	return opts
}

// start returns the context of a new browser's tab. Stop ends all its processes.
func (c *chromium) start(ctx context.Context, scratch string) (tab context.Context, stop func(), err error) {
	for _, isolated := range []bool{true, false} { // not every system lets a program leave its network
		allocator, stopBrowser := chromedp.NewExecAllocator(ctx, c.options(isolated, scratch)...)
		silent := chromedp.WithBrowserLogf(func(string, ...any) {})
		tab, _ := chromedp.NewContext(allocator, chromedp.WithBrowserOption(silent), chromedp.WithRuntimeDisabled())
		if err = chromedp.Do(tab); err == nil {
			return tab, stopBrowser, nil
		}
		stopBrowser()
	}
	return nil, nil, err
}

// look opens the relay's page in a browser of its own, so that it can harm no other.
func (c *chromium) look(ctx context.Context, via *relay) (sight, error) {
	local := func(err error) (sight, error) {
		const advice = "This is no fault of the site. Check that Chromium runs on this machine, and scan fewer sites at once."
		return sight{}, &fetch.Error{URL: via.url, Cause: fetch.CauseLocal, Err: err, Advice: advice}
	}
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return local(errors.New("the time ran out before the browser was free"))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, pageTime, fmt.Errorf("it kept the browser busy for %v", pageTime))
	defer cancel()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	scratch, err := os.MkdirTemp("", "agentready") // for what a browser that is killed would leave behind
	if err != nil {
		return local(err)
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // it is temporary
	tab, stop, err := c.start(ctx, scratch)
	if err != nil {
		return local(fmt.Errorf("%s did not start: %w", c.path, err))
	}
	var work sync.WaitGroup
	defer work.Wait()
	defer stop()
	work.Add(1) // while anything may add to it
	context.AfterFunc(tab, work.Done)
	seen, err := visit(tab, via, &work, abort)
	if err != nil {
		return sight{}, &fetch.Error{URL: via.url, Cause: fetch.CauseTimeout, Err: cmp.Or(context.Cause(ctx), err)}
	}
	return seen, nil
}

// visit loads the page, waits for it to settle, and inspects it.
func visit(tab context.Context, via *relay, work *sync.WaitGroup, abort context.CancelCauseFunc) (sight, error) {
	paused, unsubscribe := chromedp.FromContext(tab).Browser.Subscribe("Fetch.requestPaused")
	work.Go(func() {
		defer unsubscribe()
		for {
			select {
			case <-tab.Done():
				return
			case message := <-paused:
				if via.busy.Load() < maxPending {
					via.busy.Add(1)
					work.Go(func() { serve(tab, via, message) })
				}
			}
		}
	})
	var loaded atomic.Bool
	err := chromedp.Listen(tab, func(event any) {
		switch event.(type) {
		case *page.EventLoadEventFired:
			loaded.Store(via.opened.Load())
		case *page.EventJavascriptDialogOpening:
			//nolint:errcheck // if it stays, the page times out
			go chromedp.Call(tab, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
		case *inspector.EventTargetCrashed:
			abort(errors.New("it crashed the browser's tab, as by taking too much memory"))
		}
	})
	// On the browser and not the tab, interception takes in workers and other processes' frames.
	_, interceptErr := chromedp.CallBrowser(tab, intercept.Enable, intercept.EnableParams{})
	_, denyErr := chromedp.CallBrowser(tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "deny"})
	_, watchErr := chromedp.Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: watchScript})
	if err := cmp.Or(err, interceptErr, denyErr, watchErr); err != nil {
		return sight{}, err
	}
	if to, err := chromedp.Call(tab, page.Navigate, page.NavigateParams{URL: via.url}); err != nil || to.ErrorText != "" {
		return sight{}, cmp.Or(err, errors.New("the browser did not open it: "+to.ErrorText))
	}
	for end := time.Now().Add(loadTime); time.Now().Before(end) && tab.Err() == nil && (!loaded.Load() || !via.isQuiet()); {
		time.Sleep(20 * time.Millisecond)
	}
	if !loaded.Load() {
		via.missed.CompareAndSwap(nil, &fetch.Error{URL: via.url, Cause: fetch.CauseTimeout, Err: errors.New("it had not finished loading")})
	}
	return chromedp.Run(tab, chromedp.Evaluate[sight](inspectScript, chromedp.EvalAwaitPromise, chromedp.EvalWithCommandLineAPI))
}

// serve answers or fails a request. None is ever let through to the network.
func serve(tab context.Context, via *relay, message []byte) {
	defer func() {
		via.last.Store(time.Now().UnixNano())
		via.busy.Add(-1)
	}()
	var paused intercept.EventRequestPaused
	if json.Unmarshal(message, &paused) != nil || paused.Request == nil {
		return
	}
	if resp := via.answer(tab, paused.Request, paused.ResourceType); resp != nil {
		if _, err := chromedp.CallBrowser(tab, intercept.FulfillRequest, fulfilment(paused.RequestID, resp)); err == nil {
			return
		}
	}
	failure := intercept.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonBlockedByClient}
	_, _ = chromedp.CallBrowser(tab, intercept.FailRequest, failure) // the page may have given it up
}

const (
	// maxRequests is the budget of one page. Pictures and fonts get half, so that they crowd out no script.
	maxRequests = 200
	// A script may be large. Of a picture the layout needs only the start, which gives its size.
	maxCode, maxPicture = 16 << 20, 256 << 10
)

// A relay answers the browser's requests for one page through the scan's fetcher.
type relay struct {
	target *check.Target
	routes *actions.Routes
	url    string

	opened, posted       atomic.Bool
	pictures, busy, last atomic.Int64 // last is when an answer was last given
	// missed is the first script or style that a visitor might get, and the scan did not.
	missed atomic.Pointer[fetch.Error]
}

// answer returns nil for a request that is to fail.
func (r *relay) answer(ctx context.Context, asked *network.Request, kind network.ResourceType) *fetch.Response {
	req := fetch.Request{URL: asked.URL, Method: asked.Method, NoRedirect: true, Partial: true, MaxBytes: maxCode}
	isCode := kind == network.ResourceTypeScript || kind == network.ResourceTypeStylesheet
	switch {
	case kind == network.ResourceTypeDocument && !r.opened.Swap(true):
		req.URL, req.MaxBytes = r.url, 0
	case kind == network.ResourceTypeDocument: // a frame, a pop-up or a move to another page, which 204 calls off
		return &fetch.Response{Status: http.StatusNoContent}
	case req.Method != http.MethodGet && req.Method != http.MethodHead:
		r.posted.Store(true)
		return nil
	case !weburl.IsAbsolute(req.URL) || r.routes.Has(req.URL):
		return nil
	case isCode, kind == network.ResourceTypeXHR, kind == network.ResourceTypeFetch:
	case kind != network.ResourceTypeImage && kind != network.ResourceTypeFont,
		!r.target.Owns(ctx, req.URL), r.pictures.Add(1) > maxRequests/2:
		return nil
	default:
		req.MaxBytes = maxPicture
	}
	resp, err := r.target.Fetch(ctx, req)
	if err == nil && (resp.Status == http.StatusTooManyRequests || resp.Status >= http.StatusInternalServerError) {
		err = &fetch.Error{URL: req.URL, Cause: fetch.CauseStatus, Status: resp.Status, Err: errors.New(http.StatusText(resp.Status))}
	}
	if failure, ok := errors.AsType[*fetch.Error](err); ok && isCode && matters(failure) {
		r.missed.CompareAndSwap(nil, failure)
	}
	return resp
}

// matters reports whether a visitor's page may differ for a script or style that failed here. It does
// not for what fails them too, nor for a service of fonts or statistics, or a widget with a key.
func matters(failure *fetch.Error) bool {
	incidental := slices.ContainsFunc([]string{"//fonts.", "googletagmanager.", "analytics", "plausible."}, func(mark string) bool {
		return strings.Contains(failure.URL, mark)
	})
	return !incidental && !fetch.Dead(failure) && failure.Cause != fetch.CauseBlocked && failure.Cause != fetch.CauseSecret
}

// fulfilment leaves out the fields that describe the transfer, which is over, and cookies.
func fulfilment(id intercept.RequestID, resp *fetch.Response) intercept.FulfillRequestParams {
	params := intercept.FulfillRequestParams{RequestID: id, ResponseCode: int64(resp.Status), ResponsePhrase: "-", Body: resp.Body}
	for name, values := range resp.Header {
		for _, value := range values {
			if !slices.Contains([]string{"Content-Encoding", "Content-Length", "Transfer-Encoding", "Set-Cookie"}, name) {
				params.ResponseHeaders = append(params.ResponseHeaders, &intercept.HeaderEntry{Name: name, Value: value})
			}
		}
	}
	return params
}

// isQuiet reports whether the page has asked for nothing for a while.
func (r *relay) isQuiet() bool {
	const while = 250 * time.Millisecond
	return r.busy.Load() == 0 && time.Since(time.Unix(0, r.last.Load())) > while
}
