package experience

// Stays sum up the stretches of rows for which a column has kept a value.
type Stays struct {
	Count   int `json:"count,omitempty"`
	Longest int `json:"longest,omitempty"`
}

// Note takes in a row at which the value has been kept for so many rows, that one included.
func (s *Stays) Note(rows int) {
	if rows == 1 {
		s.Count++
	}
	s.Longest = max(s.Longest, rows)
}

// Limit returns the most rows that a normal stay lasts, or 0 if there have been too few to tell. The fewer
// there have been, the less their longest says.
func (s Stays) Limit() int {
	const fewest, leeway = 12, 8
	if s.Count < fewest {
		return 0
	}
	return 2*s.Longest + 2*fewest*s.Longest/s.Count + leeway
}

// Tolerated is like Limit for stretches of missing data, of which none is normal unless some have been seen.
// A few outages excuse little more than themselves.
func (s Stays) Tolerated() int {
	const few = 12
	switch {
	case s.Count == 0:
		return 0
	case s.Count < few:
		return s.Longest + s.Longest/4 + 2
	}
	return 2*s.Longest + 1
}

// Merged returns the more and the longer of two sums, whose stretches may be the same ones.
func (s Stays) Merged(other Stays) Stays {
	return Stays{max(s.Count, other.Count), max(s.Longest, other.Longest)}
}
