package score_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agentready/agentready/evidence"
	"github.com/agentready/agentready/score"
)

func randomPart(random *rand.Rand, role score.Role) score.Part {
	p := score.Part{ID: string(role), Role: role, Weight: float64(1 + random.IntN(25)), Status: evidence.StatusPass, Score: score.Of(100)}
	if status := []evidence.Status{evidence.StatusWarn, evidence.StatusFail, "", ""}[random.IntN(4)]; status != "" {
		p.Status, p.Score = status, score.Of(random.IntN(100))
	}
	return p
}

func TestTheRulesOfASitesScore(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		parts := []score.Part{randomPart(random, score.RoleEssential), randomPart(random, "")}
		for range random.IntN(6) {
			parts = append(parts, randomPart(random, score.RoleOptional))
		}
		total, cappedBy := score.Total(parts)
		if failed := parts[0].Status == evidence.StatusFail; failed != (cappedBy == "essential") || failed && total.Points > score.Cap {
			t.Fatalf("seed %d: %v, capped by %q, for %+v", seed, total, cappedBy, parts)
		}
		extra := randomPart(random, score.RoleOptional)
		with, _ := score.Total(append(slices.Clone(parts), extra))
		if passes := extra.Status == evidence.StatusPass; passes && with.Points < total.Points || !passes && with.Points > total.Points {
			t.Fatalf("seed %d: %+v moves %v to %v", seed, extra, total, with)
		}
		mended := slices.Clone(parts)
		at := random.IntN(len(parts))
		mended[at].Status, mended[at].Score = evidence.StatusPass, score.Of(100)
		if better, _ := score.Total(mended); better.Points < total.Points {
			t.Fatalf("seed %d: mending %+v lowers %v to %v", seed, parts[at], total, better)
		}
		parts[0].Status, parts[0].Score = evidence.StatusError, score.Score{}
		if none, _ := score.Total(parts); none.Valid {
			t.Fatalf("seed %d: %v, though an essential check could not look", seed, none)
		}
	}
}

func TestSkipRefusesAnUnknownCheck(t *testing.T) {
	suite := score.Suite{Entries: []score.Entry{{ID: "a"}, {ID: "b"}}}
	if less, err := suite.Skip("a"); err != nil || len(less.Entries) != 1 || !less.Modified {
		t.Errorf("got %+v, %v", less, err)
	}
	if _, err := suite.Skip("c"); err == nil {
		t.Error("an unknown id was skipped")
	}
}

func TestAWarningIsNotRoundedAway(t *testing.T) {
	light := score.Part{Weight: 1, Status: evidence.StatusWarn, Score: score.Of(90)}
	for role, want := range map[score.Role]int{score.RoleEssential: 99, "": 100} {
		if got, _ := score.Total([]score.Part{{Role: role, Weight: 50, Status: evidence.StatusPass, Score: score.Of(100)}, light}); got.Points != want {
			t.Errorf("beside a check of role %q: %v, want %d", role, got, want)
		}
	}
}
