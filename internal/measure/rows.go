package measure

// Choosing among the rows of a series.

import "math"

func filter(rows []int32, keep func(row int) bool) []int32 {
	kept := make([]int32, 0, len(rows))
	for _, row := range rows {
		if keep(int(row)) {
			kept = append(kept, row)
		}
	}
	return kept
}

// sample returns at most so many of some rows, spread over them all but at no fixed period.
func sample[T any](rows []T, most int) []T {
	if len(rows) <= most {
		return rows
	}
	picked, stride := make([]T, most), float64(len(rows))/float64(most)
	for i := range picked {
		from, to := int(float64(i)*stride), min(int(float64(i+1)*stride), len(rows))
		_, offset := math.Modf(float64(i) * math.Phi)
		picked[i] = rows[from+int(offset*float64(to-from))]
	}
	return picked
}

var missing = math.NaN()

func known(x float64) bool { return x == x }
