package executability

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentready/agentready/check/prose"
	"github.com/agentready/agentready/check/tree"
)

// A cue is something that a level asks for and the matrix has no field for. It
// is recognised by keyword.
type cue int

const (
	cueLimits cue = iota
	cueNoOp
	cueDiagnostics
	cueErrors
	cueIdempotency // from here to cueSecrecy, a denial does not count
	cueAudit
	cueExpiry
	cueCredential
	cueSecrecy
	cueHandoff
	cueHistory
	cueOwner
	cueRole
	cueFinalReport
	cueEvidence
	cueBlocker
	cueNegotiation

	cueCount
)

// A source is a kind of text in a manifest that keywords are looked for in.
type source uint8

const (
	inKey     source = 1 << iota // the name of a member whose value says something
	inValue                      // a string
	inProfile                    // a profile id, such as "uai.agent.handoff.v1"
	inRoute                      // a record's address
	inSafety                     // a record's get_safety
)

// keywords are matched against folded text.
var keywords = [...]struct {
	cue   cue
	in    source
	parts []string
}{
	{cueLimits, inKey, []string{"boundar", "limit"}},
	{cueNoOp, inKey, []string{"noop", "unsupported", "humanreview"}},
	{cueNoOp, inValue, []string{"humanreviewrequired"}},
	{cueDiagnostics, inSafety, []string{"diagnostic"}},
	{cueErrors, inKey, []string{"error"}},
	{cueErrors, inValue, []string{"application/problem+json"}},
	{cueIdempotency, inKey | inValue, []string{"idempoten"}},
	{cueAudit, inKey | inValue, []string{"audit"}},
	{cueExpiry, inKey | inValue, []string{"expir"}},
	{cueCredential, inKey | inValue, []string{"bearer", "authorization", "token"}},
	{cueSecrecy, inKey | inValue, []string{"secret", "redact"}},
	{cueHandoff, inKey | inRoute | inProfile, []string{"handoff"}},
	{cueHistory, inKey | inProfile, []string{"history"}},
	{cueOwner, inKey | inProfile, []string{"owner"}},
	{cueRole, inKey | inProfile, []string{"role"}},
	{cueFinalReport, inKey | inProfile, []string{"finalreport"}},
	{cueEvidence, inKey | inProfile, []string{"evidence"}},
	{cueBlocker, inKey, []string{"blocker"}},
	{cueNegotiation, inKey | inRoute | inProfile, []string{"negotiat"}},
}

// sightings holds the first place at which each cue was seen.
type sightings [cueCount]tree.Node

// look notes the cues in a text, which is the name of value if that exists, and
// reports whether it is a no-op statement.
func (s *sightings) look(text string, value tree.Node, in source, at tree.Node) (noOp bool) {
	folded := prose.Fold(text)
	for i := range keywords {
		k := &keywords[i]
		if k.in&in == 0 || k.cue != cueNoOp && s[k.cue].Exists() || !containsAny(folded, k.parts...) {
			continue
		}
		if k.cue >= cueIdempotency && k.cue <= cueSecrecy && (denies(text, k.cue, k.parts) || disowns(value.Text(), k.cue, k.parts)) {
			continue
		}
		s.note(k.cue, at)
		noOp = noOp || k.cue == cueNoOp
	}
	return noOp
}

func (s *sightings) note(c cue, at tree.Node) { s[c] = cmp.Or(s[c], at) }

// reach is how many words may stand between a keyword and what denies it.
const reach = 6

// denies reports whether text has one of a cue's keywords, and only ever to say
// that there is no such thing: "no idempotency or audit log", "tokens never
// expire", "auditing is not supported". A prohibition, such as "never log a
// secret" or "no secrets in URLs", is a rule and no denial.
func denies(text string, c cue, parts []string) bool {
	mentioned := false
	for clause := range strings.FieldsFuncSeq(strings.ReplaceAll(text, "n't", " not"), func(r rune) bool { return strings.ContainsRune(".;!?", r) }) {
		words := prose.Words(clause)
		for i, word := range words {
			if !containsAny(word, parts...) {
				continue
			}
			if !endsInNegation(words[max(i-reach, 0):i], c) && !startsWithDenial(words[i+1:min(i+1+reach, len(words))]) {
				return false
			}
			mentioned = true
		}
	}
	return mentioned
}

// disowns reports whether the value of a member that is named after a cue says
// that there is no such thing.
func disowns(value string, c cue, parts []string) bool {
	words := prose.Words(prose.Name(value))
	return len(words) == 1 && (words[0] == "no" || words[0] == "never" && c != cueSecrecy) ||
		startsWithDenial(words) || denies(value, c, parts)
}

func endsInNegation(words []string, c cue) bool {
	for _, word := range slices.Backward(words) {
		if c == cueSecrecy && word != "be" && word != "kept" && word != "a" {
			return word == "not" || word == "never" || word == "non"
		}
		if !isFiller(word) {
			return slices.Contains([]string{"no", "not", "never", "non", "neither"}, word)
		}
	}
	return false
}

func startsWithDenial(words []string) bool {
	for len(words) > 0 && isFiller(words[0]) {
		words = words[1:]
	}
	if len(words) > 1 && (words[0] == "not" || words[0] == "never") {
		return slices.Contains([]string{"supported", "available", "offered", "implemented", "provided", "kept", "enforced"}, words[1])
	}
	return len(words) > 0 && slices.Contains([]string{"none", "unsupported", "unavailable", "disabled"}, words[0])
}

// isFiller reports whether a denial carries past word.
func isFiller(word string) bool {
	return containsAny(word, "idempoten", "audit", "expir") || slices.Contains([]string{
		"a", "an", "any", "or", "nor", "is", "are", "be", "key", "keys", "log", "logs", "logging", "trail", "token",
		"have", "keep", "kept", "offer", "provide", "support", "use",
	}, word)
}
