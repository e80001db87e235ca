package hidden

// A long log of a small system repeats itself. Trees are therefore grown on one of each kind of
// row, with weights, which gives the same trees in a fraction of the time.

import (
	"math/bits"

	"github.com/piaget/piaget/internal/schema"
)

// distinct holds rows that differ in some feature, or in the next value of some element.
type distinct struct {
	rows    []int32
	weights []int32 // by row
}

// mix folds a value into a hash. With 64 bits, rows that differ have different hashes for all purposes.
func mix(hash, value uint64) uint64 {
	high, low := bits.Mul64(hash^value^0xE7037ED1A0B428DB, 0x9E3779B97F4A7C15)
	return high ^ low
}

// hashRows notes what no candidate can change about each row.
func (s *search) hashRows() {
	table := s.decoding.Table
	s.hashes = make([]uint64, table.Len())
	s.ends = make([]bool, table.Len())
	for _, run := range table.Runs {
		s.hashes[run.To-1] = 1 << 32
		s.ends[run.To-1] = true
	}
	for _, feature := range s.decoding.Features[:s.Feature(Hidden, 0)] {
		for row, v := range feature.Rows {
			s.hashes[row] = mix(s.hashes[row], uint64(v))
		}
	}
}

// task returns the task of predicting an output from the inputs alone, on the distinct rows.
func (c *candidate) task(output int) schema.Task {
	task := c.decoding.Task(output)
	task.Features = c.features
	task.Rows = c.distinctRows().rows
	task.Weights = c.distinctRows().weights
	return task
}

func (c *candidate) distinctRows() *distinct {
	if c.distinct == nil {
		c.distinct = c.foldRows()
	}
	return c.distinct
}

func (c *candidate) foldRows() *distinct {
	var paths [][]Value
	for k := range c.live {
		paths = append(paths, c.path(k).Rows)
	}
	found, first := &distinct{weights: make([]int32, len(c.hashes))}, firstRows{slots: make([]firstRow, 256)}
	for _, row := range c.decoding.Rows {
		hash, next := c.hashes[row], row
		if !c.ends[row] {
			next++
		}
		for _, path := range paths {
			hash = mix(hash, uint64(path[row])<<16|uint64(path[next]))
		}
		like := first.like(hash, row)
		if like == row {
			found.rows = append(found.rows, row)
		}
		found.weights[like]++
	}
	return found
}

// firstRows holds the first row with each hash, by open addressing. A map would hash the hashes again,
// which takes most of the time.
type firstRows struct {
	slots []firstRow
	held  int
}

type firstRow struct {
	hash uint64
	row  int32
	used bool
}

// like returns the first row that has had a hash, which may be the given one.
func (f *firstRows) like(hash uint64, row int32) int32 {
	slot := f.find(hash)
	if slot.used {
		return slot.row
	}
	*slot = firstRow{hash, row, true}
	f.held++
	if old := f.slots; 2*f.held > len(old) {
		f.slots = make([]firstRow, 4*len(old))
		for _, s := range old {
			if s.used {
				*f.find(s.hash) = s
			}
		}
	}
	return row
}

func (f *firstRows) find(hash uint64) *firstRow {
	for at := hash; ; at++ {
		if slot := &f.slots[at&uint64(len(f.slots)-1)]; !slot.used || slot.hash == hash {
			return slot
		}
	}
}
