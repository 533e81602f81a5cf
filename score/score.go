// Package score is the arithmetic from steps to a check's score, and from
// checks to a category's or a site's. It does no I/O.
//
// A [Policy] says what each status is worth, and a [Suite] which checks count,
// in which versions, and for how much.
package score

import (
	"fmt"
	"math"
	"strconv"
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
