package robotstxt

import (
	"context"
	"maps"
	"strings"
	"unicode"

	"github.com/agentready/agentready/check"
	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/formats/robots"
)

func (r *run) readSignals(_ context.Context, _ *check.Target, out *check.Outcome) error {
	var found Signals
	var names prose.Speller
	for _, line := range r.file.Others {
		switch line.Name {
		case "content-usage":
			judgeUsage(r.file, line, out)
		case "content-signal":
			if signal := readSignal(r.file, line, &names, out); len(found.Lines) < maxListed {
				found.Lines = append(found.Lines, signal)
			}
		}
	}
	if len(found.Lines) == 0 {
		out.NotApplicable()
	} else {
		out.Record(found)
	}
	return nil
}

// judgeUsage looks only for the words of Content-Signal, since the vocabulary of Content-Usage is still a draft.
func judgeUsage(f *robots.File, line robots.Line, out *check.Outcome) {
	mended := strings.NewReplacer("ai-train=", "train-ai=", "=yes", "=y", "=no", "=n").Replace(line.Value)
	if mended != line.Value {
		out.Report(ruleUnknownSignal.WithFix("Write %q.", "Content-Usage: "+prose.Name(mended)), f.Doc.At(line.ValueOffset),
			"the line has the words of Content-Signal; Content-Usage has the key train-ai, and the values y and n")
	}
}

// readSignal reads "[path] key=value, ...", up to its first defect.
func readSignal(f *robots.File, line robots.Line, names *prose.Speller, out *check.Outcome) Signal {
	at := f.Doc.At(line.ValueOffset)
	signal := Signal{Line: at.Line}
	if line.Group >= 0 {
		signal.Agents = values(f.Groups[line.Group].Agents)
	}
	keys := map[string]*string{"search": &signal.Search, "ai-input": &signal.AIInput, "ai-train": &signal.AITrain}
	pairs := line.Value
	if strings.HasPrefix(pairs, "/") || strings.HasPrefix(pairs, "*") {
		end := strings.IndexFunc(pairs+" ", unicode.IsSpace)
		signal.Path, pairs = prose.Name(pairs[:end]), pairs[end:]
	}
	if strings.Trim(pairs, ", \t") == "" {
		out.Report(ruleBadSignal, at, "the Content-Signal line states nothing")
	}
	for pair := range strings.SplitSeq(strings.ToLower(pairs), ",") {
		key, value, isPair := strings.Cut(pair, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		switch field := keys[key]; {
		case key == "" && !isPair, key == "use":
		case !isPair:
			out.Report(ruleBadSignal, at, "%q is not of the form key=yes or key=no", key)
			return signal
		case field == nil && key == "train-ai":
			out.Report(ruleUnknownSignal.WithFix("Write ai-train=yes or ai-train=no."), at, "train-ai is a key of Content-Usage, not of Content-Signal")
		case field == nil:
			fix := names.Hint(key, maps.Keys(keys), ruleUnknownSignal.Fix)
			out.Report(ruleUnknownSignal.WithFix("%s", fix), at, "%q is not a known signal", key)
		case value != "yes" && value != "no":
			out.Report(ruleBadSignal, at, "%s is %q, not yes or no", key, value)
			return signal
		case *field != "" && *field != value:
			out.Report(ruleBadSignal.WithFix("Give %s once.", key), at, "%s is both yes and no", key)
			return signal
		default:
			*field = value
		}
	}
	return signal
}
