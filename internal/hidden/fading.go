package hidden

// A reward that only shrinks as its episode goes on. The clock behind it asks nothing of a plan but haste, which the
// discount asks already. Elements would tell that time only by the ways that happened to be taken.

import (
	"math"
	"slices"
)

// amounts returns a reward's number at each row, or nil if the output is none.
func (c *candidate) amounts(j int) []float64 {
	table, column := c.decoding.Table, c.Logged()+j
	switch {
	case c.Amounts[j] == nil:
		return nil
	case table.Measures != nil && table.Measures[column] != nil:
		return table.Measures[column]
	}
	amounts := make([]float64, table.Len())
	for row, v := range table.Columns[column] {
		amounts[row] = c.Amounts[j][v]
	}
	return amounts
}

// fades reports whether an output is a reward that differs between steps that look alike, and is then
// always lower at the later step of its episode, without a change of sign.
func (c *candidate) fades(j int) bool {
	const convincing = 3 // falls, which a hidden cause would hardly all have put in order
	amounts := c.amounts(j)
	if amounts == nil {
		return false
	}
	type payment struct {
		age    int
		amount float64
	}
	table := c.decoding.Table
	kinds := c.numberRows(slices.Concat(c.inputs()[:c.Logged()], c.sensors, c.featuresOfKind(Result, c.sensorOutputs(nil))))
	payments := make([][]payment, len(kinds))
	for _, row := range c.decoding.actedRows() {
		if run := table.Runs[table.RunOf(int(row))]; run.Starts && !math.IsNaN(amounts[row]) {
			payments[kinds[row]] = append(payments[kinds[row]], payment{int(row) - run.From, amounts[row]})
		}
	}
	falls := 0
	for _, alike := range payments {
		slices.SortFunc(alike, func(a, b payment) int { return a.age - b.age })
		for i := 1; i < len(alike); i++ {
			earlier, later := alike[i-1], alike[i]
			if later.amount == earlier.amount {
				continue
			}
			if later.age == earlier.age || later.amount > earlier.amount || later.amount*earlier.amount <= 0 {
				return false
			}
			falls++
		}
	}
	return falls >= convincing
}
