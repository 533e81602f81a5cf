// Package score is the arithmetic from steps to a check's score, and from
// checks to a category's or a site's. It does no I/O.
//
// A [Policy] says what each status is worth, and a [Suite] which checks count,
// in which versions, and for how much.
package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/agentready/agentready/evidence"
)

// A Score is 0 to 100 points, or nothing: a check that could not look, or does
// not apply, has no score, which is not a score of 0. In JSON it is a number or
// null.
type Score struct {
	Points int
	Valid  bool
}

// Of returns a score of so many points.
func Of(points int) Score { return Score{points, true} }

// String returns the points, or "n/a".
func (s Score) String() string {
	if !s.Valid {
		return "n/a"
	}
	return strconv.Itoa(s.Points)
}

// MarshalJSON returns the points, or null.
func (s Score) MarshalJSON() ([]byte, error) {
	if !s.Valid {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, int64(s.Points), 10), nil
}

// UnmarshalJSON accepts null or a whole number from 0 to 100.
func (s *Score) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		*s = Score{}
		return nil
	}
	points, err := strconv.ParseFloat(string(data), 64)
	if err != nil || points < 0 || points > 100 || points != math.Trunc(points) {
		return fmt.Errorf("score %.20s is not null or a whole number from 0 to 100", data)
	}
	*s = Of(int(points))
	return nil
}

// A Mean accumulates a weighted mean of scores. The zero Mean is empty.
type Mean struct {
	sum, weight float64
}

// Add counts s with the given weight, unless s is not valid.
func (m *Mean) Add(s Score, weight float64) {
	if s.Valid {
		m.add(float64(s.Points), weight)
	}
}

func (m *Mean) add(points, weight float64) {
	m.sum += points * weight
	m.weight += weight
}

// Score returns the mean, rounded half up. It is not valid if nothing of any
// weight was added.
func (m Mean) Score() Score {
	if m.weight <= 0 {
		return Score{}
	}
	// Weights such as 0.1 are inexact, so a true half can fall just short.
	const slack = 1e-9
	return Of(int(math.Floor(m.sum/m.weight + 0.5 + slack)))
}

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
