package score

import (
	"cmp"
	"slices"

	"github.com/agentready/agentready/evidence"
)

// A Role is how a check counts in a site's score.
type Role string

// The roles.
const (
	// RoleExpected counts by its weight alone.
	RoleExpected Role = "expected"
	// RoleOptional does not apply to a site that lacks its subject, and raises
	// the score only by passing.
	RoleOptional Role = "optional"
	// RoleEssential holds the score to [Cap] if it fails, and leaves the site
	// without a score if it could not look.
	RoleEssential Role = "essential"
	// RoleMajor holds the score to 79 if it fails.
	RoleMajor Role = "major"
)

// Cap is the most that a site can score when an essential check fails.
const Cap = 39

const majorCap = 79

// A Part is what one check brings to a site's score.
type Part struct {
	ID     string
	Role   Role
	Weight float64
	Status evidence.Status
	Score  Score
	// Absent says that the check does not apply, as the site lacks its subject.
	Absent bool
}

// Total returns the score of a site: the weighted mean of the parts that have a
// score, subject to their roles. CappedBy is the id of the first essential part
// that failed, if that has scaled the score down.
func Total(parts []Part) (total Score, cappedBy string) {
	var mean Mean
	var flawed []Part // optional, and short of a pass
	most := 100
	for _, p := range parts {
		switch {
		case p.Weight <= 0, p.Absent && !p.Score.Valid: // it is only reported
		case p.Role == RoleMajor && p.Status == evidence.StatusFail:
			most = majorCap
		case p.Role == RoleEssential && !p.Score.Valid:
			return Score{}, ""
		case p.Role == RoleEssential && p.Status == evidence.StatusFail:
			cappedBy = cmp.Or(cappedBy, p.ID)
		case p.Role == RoleOptional && p.Status != evidence.StatusPass && p.Score.Valid:
			flawed = append(flawed, p)
			continue
		}
		mean.Add(p.Score, p.Weight)
	}
	// Lowest first, so that each counts only if it lowers what the others give.
	slices.SortStableFunc(flawed, func(a, b Part) int { return cmp.Compare(a.Score.Points, b.Score.Points) })
	for _, p := range flawed {
		if mean.weight <= 0 || float64(p.Score.Points)*mean.weight < mean.sum {
			mean.Add(p.Score, p.Weight)
		}
	}
	if total = mean.Score(); cappedBy == "" || !total.Valid {
		// Among many checks, rounding could hide a light one's warning.
		if slices.ContainsFunc(parts, func(p Part) bool { return p.Role == RoleEssential }) && mean.sum < 100*mean.weight-1e-6 {
			most = min(most, 99)
		}
		total.Points = min(total.Points, most)
		return total, ""
	}
	mean.sum *= Cap / 100.0
	return mean.Score(), cappedBy
}
