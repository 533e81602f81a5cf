package structure

import (
	"github.com/agentready/agentready"
	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/checktest"
	"github.com/agentready/agentready/check/shape"
	"github.com/agentready/agentready/check/tree"
	"github.com/agentready/agentready/check/wellknown"
	"github.com/agentready/agentready/checks"
	executability "github.com/agentready/agentready/checks/agent-executability/v1_0_0"
	agentformat "github.com/agentready/agentready/checks/agent-format/v1_0_0"
	agentsjson "github.com/agentready/agentready/checks/agents-json/v1_0_0"
	openapi "github.com/agentready/agentready/checks/openapi/v2_0_0"
	"github.com/agentready/agentready/cli"
	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/fetch"
	"github.com/agentready/agentready/fetch/fetchtest"
	"github.com/agentready/agentready/fetch/statichost"
	"github.com/agentready/agentready/fetch/warc"
	"github.com/agentready/agentready/fetch/weburl"
	"github.com/agentready/agentready/fix"
	"github.com/agentready/agentready/formats/page"
	"github.com/agentready/agentready/report"
	"github.com/agentready/agentready/score"
	"github.com/agentready/agentready/settings"
)

// These are the names that a released manual has shown, so programs rely on them.
// One goes only with an upgrade step in CHANGELOG.md.
var _ = []any{
	new(agentformat.Actions), new(agentformat.Governance), new(agentformat.Identity), agentformat.New,
	new(agentformat.Options).Governance, new(agentformat.Options).Strict, agentformat.Pending, new(agentformat.Policy),
	agentformat.PolicyRegistry.HasPolicy, new(agentformat.Tree), new(agentformat.UnknownFields),

	new(agentready.Batch).Concurrency, new(agentready.Batch).MemoryBytes, new(agentready.Batch).PerDomain,
	new(agentready.Batch).PerHost, new(agentready.File).Content, new(agentready.File).FS, new(agentready.File).Name,
	new(agentready.Hooks).CheckEnded, new(agentready.Hooks).CheckStarted, new(agentready.Hooks).RequestEnded,
	new(agentready.Hooks).ScanEnded, new(agentready.Hooks).ScanStarted, agentready.New, new(agentready.Option), agentready.Origin,
	agentready.Scan, (*agentready.Scanner).Scan, (*agentready.Scanner).ScanAll, (*agentready.Scanner).Site,
	(*agentready.Scanner).Suite, (*agentready.Scanner).Validate, agentready.Validate, agentready.WithBatch, agentready.WithCheck,
	agentready.WithFetcher, agentready.WithHooks, agentready.WithLimits, agentready.WithOnly, agentready.WithPolicy,
	agentready.WithProbe, agentready.WithRecording, agentready.WithRegistry, agentready.WithReplay, agentready.WithRequired,
	agentready.WithSample, agentready.WithSuite,

	new(agentsjson.Flows).FlowCount, new(agentsjson.Flows).InvalidLinks, agentsjson.New, new(agentsjson.Options).IfAbsent,

	(*check.Document).At, (*check.Document).Text, check.ErrAbsent, new(check.Exchange).Err, new(check.Exchange).Request,
	new(check.Exchange).Response, new(check.Exchange).Took, new(check.Limits).Depth, new(check.Limits).DocumentBytes,
	new(check.Limits).Files, new(check.Limits).Findings, new(check.Limits).Growth, new(check.Limits).LargeDocumentBytes,
	new(check.Limits).Redirects, new(check.Limits).RequestTimeout, new(check.Limits).Requests, new(check.Limits).ScanBytes,
	new(check.Limits).ScanTimeout, new(check.Limits).Values, new(check.Meta).Category, new(check.Meta).Files, new(check.Meta).ID,
	new(check.Meta).Lists, new(check.Meta).Paths, new(check.Meta).Rules, new(check.Meta).Title, new(check.Meta).Version,
	new(check.Meta).Weight, check.New, (*check.Outcome).Absent, (*check.Outcome).Conclude, (*check.Outcome).Incomplete,
	(*check.Outcome).NotApplicable, (*check.Outcome).Record, (*check.Outcome).Report, (*check.Outcome).Stop,
	check.Parse[executability.Ladder], (*check.Registry).Register, new(check.Resource).URL, new(check.Rule).Clause,
	new(check.Rule).Fix, new(check.Rule).ID, new(check.Rule).Severity, new(check.Rule).Since, new(check.Rule).Step,
	new(check.Rule).Summary, new(check.Rule).Until, check.Rule.WithEdit, check.Rule.WithFix, check.SampleAll,
	check.Share[executability.Ladder], new(check.Step).ID, new(check.Step).Run, new(check.Step).Title, new(check.Step).Weight,
	(*check.Target).Fetch, (*check.Target).Get, (*check.Target).Has, (*check.Target).Local, (*check.Target).Prefetch,
	(*check.Target).Probing, (*check.Target).URL,

	checks.SuiteV2,

	checktest.Cases, (*checktest.Result).Want, checktest.Run, checktest.WithOrigin,

	cli.Command.Run, new(cli.Command).Stderr, new(cli.Command).Stdout, cli.Main, (*cli.ScannerFlags).Scanner,

	new(evidence.Access), evidence.As[executability.Ladder], new(evidence.Finding).Fix, new(evidence.Finding).Ignored,
	new(evidence.Finding).Location, new(evidence.Finding).Message, new(evidence.Finding).Rule, new(evidence.Finding).Severity,
	new(evidence.Location).Line, new(evidence.Request).Status, new(evidence.Severity), evidence.SeverityFail,
	evidence.SeverityWarn, new(evidence.Status), evidence.StatusError, evidence.StatusFail, evidence.StatusNotApplicable,
	evidence.StatusPass, evidence.StatusWarn, new(evidence.Step).Cause, new(evidence.Step).Findings,
	new(evidence.Step).Incomplete, new(evidence.Step).Status, new(evidence.Tabular),

	new(executability.Ladder), new(executability.Routes),

	fetch.CauseDNS, fetch.CauseOf, fetch.CauseOffline, fetch.CauseRefused, new(fetch.Error).Cause, new(fetch.Error).Err,
	new(fetch.Error).URL, fetch.FS, new(fetch.Fetcher), new(fetch.HTTP), new(fetch.HTTPOptions).Allow,
	new(fetch.HTTPOptions).Client, new(fetch.HTTPOptions).UserAgent, new(fetch.HTTPOptions).Wrap, new(fetch.LimitError),
	fetch.NewHTTP, new(fetch.Request).Method, new(fetch.Request).URL, new(fetch.Response).Body, new(fetch.Response).Status,

	fetchtest.HTML, fetchtest.JSON, fetchtest.New, fetchtest.Redirect, fetchtest.Replay, new(fetchtest.Reply).Answer,
	new(fetchtest.Reply).Body, new(fetchtest.Reply).ContentType, new(fetchtest.Reply).Err, new(fetchtest.Reply).Status,
	new(fetchtest.Routes), (*fetchtest.Site).Fetch, fetchtest.Text,

	fix.Build, new(fix.Change).Name, fix.Change.Patch, fix.Files, new(fix.Plan).Changes,

	openapi.New, new(openapi.Options).Paths,

	page.Linked, (*page.Page).IsShell, page.Parse, page.Read, page.Related,

	report.Anchor, new(report.Answer).Category, new(report.Answer).Check, new(report.Answer).Reason, new(report.Answer).Status,
	new(report.Answer).Verdict, new(report.Category).Name, new(report.Category).Question, new(report.Check).Category,
	new(report.Check).ID, report.Check.Incomplete, new(report.Check).Role, new(report.Check).Status, new(report.Check).Steps,
	new(report.Check).Version, new(report.Check).Weight, new(report.CheckDiff).Added, new(report.CheckDiff).Comparable,
	new(report.CheckDiff).Fixed, new(report.CheckDiff).ID, new(report.CheckDiff).New, new(report.CheckDiff).Old,
	new(report.CheckDiff).OmittedAdded, new(report.CheckDiff).OmittedFixed, new(report.CheckDiff).Revealed, report.Compare,
	new(report.Diff).Checks, new(report.Diff).Comparable, new(report.Diff).New, new(report.Diff).Old, report.Diff.Regressed,
	report.EvidenceOf[executability.Ladder], new(report.Format), report.HTML, report.JSON, report.NewDiffWriter, report.NewWriter,
	report.Read, (*report.Report).Answers, new(report.Report).Base, new(report.Report).CappedBy, new(report.Report).Categories,
	(*report.Report).Check, new(report.Report).Checks, new(report.Report).DurationMS, (*report.Report).Findings,
	new(report.Report).Host, new(report.Report).Incomplete, new(report.Report).Policy, new(report.Report).Requests,
	(*report.Report).Rescore, new(report.Report).Score, (*report.Report).Site, new(report.Report).StartedAt,
	new(report.Report).Status, new(report.Report).Suite, new(report.Report).Target, new(report.Suite).Modified,
	new(report.Suite).Name, new(report.Suite).Version, (*report.Summary).Add, new(report.Verdict).Incomplete,
	new(report.Verdict).Score, new(report.Verdict).Status, (*report.Writer).Close, (*report.Writer).Copy, (*report.Writer).Write,
	new(report.WriterOptions).BackURL, new(report.WriterOptions).Repository,

	score.DefaultPolicy, new(score.Entry).ID, new(score.Entry).Unscored, new(score.Entry).Weight, score.JudgedOnlyPolicy,
	new(score.Policy).Name, new(score.Score).Points, score.Score.String, new(score.Score).Valid, score.Suite.Skip,
	score.Suite.With, score.Suite.Without,

	new(settings.Configurable), settings.FileName, settings.Gate.Judge, settings.Gate.Mark, settings.Parse,
	new(settings.Settings).Gate, settings.Settings.ScannerOptions,

	shape.Enum, shape.Object, shape.Optional, shape.Required, shape.Shape.Check, shape.Shape.NonEmpty, shape.Shape.Raising,
	shape.String,

	statichost.Detect, statichost.New, new(statichost.Options).Host, new(statichost.Options).Project, (*statichost.Site).File,
	(*statichost.Site).Problems,

	tree.Node.Get, tree.Node.Text,

	warc.NewReader, warc.NewWriter, (*warc.Reader).Sites, new(warc.Scan).Site, new(warc.Writer),

	weburl.IsAbsolute,

	new(wellknown.Attempt).Root, wellknown.NewRules, wellknown.Rules.All, wellknown.Rules.Judge, wellknown.Search.Find,
	new(wellknown.Search).Links, new(wellknown.Search).Paths,
}
