package plan

// Policy evaluation, for policy iteration (Howard 1960): exact in a small problem, and otherwise a few
// Gauss-Seidel sweeps, which makes it modified policy iteration (Puterman and Shin 1978).

import (
	"math"
	"slices"
)

// evaluate brings a solution's values closer to those of its policy, and reports whether they are there.
//
// Elimination is exact however near 1 the discount is, but takes cubic time. Sweeps take linear time,
// and a few between improvements are enough.
func (p Problem) evaluate(s Solution) (settled bool) {
	const few, sweeps = 64, 3
	if len(s.Policy) <= few {
		p.eliminate(s.Policy, s.Values)
		return true
	}
	for range sweeps {
		settled = true
		for state := range slices.Backward(s.Policy) {
			settled = p.relax(s, state) && settled
		}
		for state := range s.Policy {
			settled = p.relax(s, state) && settled
		}
		if settled {
			break
		}
	}
	return settled
}

// floor returns about the least that a state is worth. Sweeps that start there need only carry good news.
func (p Problem) floor() (least float64) {
	nothing := make([]float64, len(p.Outcomes))
	for state, actions := range p.Outcomes {
		best := math.Inf(-1)
		for action := range actions {
			best = max(best, p.Worth(state, action, nothing))
		}
		if !math.IsInf(best, -1) {
			least = min(least, best)
		}
	}
	return least / (1 - p.Discount)
}

// relax solves one state's equation, given the others' values, and reports whether it held already.
func (p Problem) relax(s Solution, state int) bool {
	if s.Policy[state] == None {
		held := s.Values[state] == 0
		s.Values[state] = 0
		return held
	}
	sum := 0.0
	weight := 0.0
	old := s.Values[state]
	for _, o := range p.Outcomes[state][s.Policy[state]] {
		sum += o.Weight * o.Reward
		weight += o.Weight
		if o.Next == state {
			weight -= o.Weight * math.Pow(p.Discount, o.Duration)
		} else if o.Next != End {
			sum += o.Weight * math.Pow(p.Discount, o.Duration) * s.Values[o.Next]
		}
	}
	s.Values[state] = sum / weight
	return !(math.Abs(s.Values[state]-old) > rounding/100*(1+math.Abs(old)))
}

// eliminate solves the linear equations for a policy's values. The discount makes their matrix
// diagonally dominant, so elimination needs no pivoting, and it skips the many zeros.
func (p Problem) eliminate(policy []int, values []float64) {
	n := len(policy)
	rows := slices.Collect(slices.Chunk(make([]float64, n*(n+1)), n+1))
	for state, row := range rows {
		if policy[state] == None {
			row[state] = 1
			continue
		}
		for _, o := range p.Outcomes[state][policy[state]] {
			row[state] += o.Weight
			row[n] += o.Weight * o.Reward
			if o.Next != End {
				row[o.Next] -= o.Weight * math.Pow(p.Discount, o.Duration)
			}
		}
	}
	for i, pivot := range rows {
		for _, row := range rows[i+1:] {
			if factor := row[i] / pivot[i]; factor != 0 {
				for j := i; j <= n; j++ {
					row[j] -= factor * pivot[j]
				}
			}
		}
	}
	for i, row := range slices.Backward(rows) {
		sum := row[n]
		for j := i + 1; j < n; j++ {
			sum -= row[j] * values[j]
		}
		values[i] = sum / row[i]
	}
}
