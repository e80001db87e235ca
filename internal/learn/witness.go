package learn

import (
	"math"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/measure"
)

// witnesses returns the rows that the laws would be lost without, the most needed first: the latest
// switches of each control, and the latest visits of each measurement to each part of its range.
// So a frost heater is still known after a summer that has filled the memory.
func witnesses(table *experience.Table, laws *measure.Laws) (rows []int) {
	const switches, visits = 24, 8
	if laws == nil {
		return nil
	}
	var kinds [][]int // each the latest first
	for _, c := range laws.Controls {
		if c.Column < len(table.Columns) {
			kinds = append(kinds, latestSwitches(table.Columns[c.Column], switches)...)
		}
	}
	controls := len(kinds)
	for c, values := range table.Measures {
		if values != nil {
			kinds = append(kinds, latestVisits(values, &laws.Columns[c], visits)...)
		}
	}
	for _, group := range [][][]int{kinds[:controls], kinds[controls:]} {
		for rank := range switches {
			for _, kind := range group {
				if rank < len(kind) {
					rows = append(rows, kind[rank])
				}
			}
		}
	}
	return rows
}

// latestSwitches returns, for each way in which a status has switched, the last so many rows at which it did.
func latestSwitches(column []experience.Value, most int) (ways [][]int) {
	places := map[[2]experience.Value]int{}
	for row := len(column) - 1; row > 0; row-- {
		way := [2]experience.Value{column[row-1], column[row]}
		if way[0] == way[1] || way[0] == experience.Missing || way[1] == experience.Missing {
			continue
		}
		if _, ok := places[way]; !ok {
			places[way], ways = len(ways), append(ways, nil)
		}
		if at := places[way]; len(ways[at]) < most {
			ways[at] = append(ways[at], row)
		}
	}
	return ways
}

// latestVisits returns, for each part of a measurement's range, a row from each of its last so many visits there.
// Its very extremes are parts of their own.
func latestVisits(values []float64, column *feature.Column, most int) [][]int {
	const parts, apart = 12, 256 // rows between visits
	visits := make([][]int, parts+2)
	for row := len(values) - 1; row >= 0 && column.Range > 0; row-- {
		x := values[row]
		if !(x >= column.Low && x <= column.High) {
			continue
		}
		part := int(math.Ceil(parts * (x - column.Low) / column.Range))
		if x == column.High {
			part = parts + 1
		}
		if seen := visits[part]; len(seen) == 0 || len(seen) < most && seen[len(seen)-1]-row > apart {
			visits[part] = append(seen, row)
		}
	}
	return visits
}
