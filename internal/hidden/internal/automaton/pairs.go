package automaton

import "github.com/piaget/piaget/internal/lists"

// Pairs numbers pairs of small numbers from 0, in order of appearance. The zero value is empty.
type Pairs struct {
	numbers [][]int32 // plus 1
	n       int32
}

// Len returns the number of pairs met.
func (p *Pairs) Len() int { return int(p.n) }

// Number returns a pair's number. That of a new pair is the number of those before it.
func (p *Pairs) Number(a, b int32) int32 {
	if int(a) < len(p.numbers) {
		if row := p.numbers[a]; int(b) < len(row) && row[b] > 0 {
			return row[b] - 1
		}
	}
	return p.add(a, b)
}

func (p *Pairs) add(a, b int32) int32 {
	p.numbers = lists.Reach(p.numbers, int(a))
	p.numbers[a] = lists.Reach(p.numbers[a], int(b))
	p.n++
	p.numbers[a][b] = p.n
	return p.n - 1
}
