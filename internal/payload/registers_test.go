package payload

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
)

func TestTheSearchReadsRegistersAsAModelDoes(t *testing.T) {
	const rows = 300
	rng := rand.New(rand.NewPCG(1, 0))
	l := Log{Inputs: 3}
	var columns [][]experience.Value
	for _, size := range []int{4, 5, 5, 50} {
		vocabulary, column := &experience.Vocabulary{}, make([]experience.Value, rows)
		for row := range column {
			if v := rng.IntN(size); v > 0 {
				column[row] = vocabulary.Add(fmt.Sprint("v", v))
			}
		}
		columns, l.Vocabularies = append(columns, column), append(l.Vocabularies, vocabulary)
	}
	l.Table = experience.NewTable(columns, []experience.Run{{From: 0, To: 100, Starts: true}, {From: 100, To: 200}, {From: 200, To: rows, Starts: true}})
	s := newSample(l, func(int) bool { return true })
	events := s.findEvents()
	some := func(n int) (picked []*event) {
		for range n {
			picked = append(picked, &events[rng.IntN(len(events))])
		}
		return picked
	}
	for range 200 {
		r := s.run(register{sets: some(1 + rng.IntN(2)), clears: some(rng.IntN(2)), wipes: some(rng.IntN(2)), keyed: rng.IntN(3) > 0, key: 1 + rng.IntN(2), under: 1})
		d := datum{terms: []term{{column: 3, register: r}}}
		rules := &Rules{Guards: []feature.Guard{{Op: feature.Held, Datum: d.feature()}}}
		rules.follow(l, func(row int, cells *feature.Row, registers *feature.Registers) {
			want := feature.Reading{Text: s.texts[s.at(d.terms[0], int32(row))], Lost: r.reads[row] == lost}
			if got := registers.Read(&rules.Guards[0].Datum, cells); got != want {
				t.Fatalf("row %d of %+v: got %+v, want %+v", row, r.feature(), got, want)
			}
		})
	}
}
