package pomdp

// The T, O and R entries. Each names the first few axes of its table, and gives numbers for the rest.

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// place reads the axes that an entry names.
func (p *parser) place(axes ...*axis) ([]int, error) {
	var at []int
	for _, a := range axes {
		i, err := p.pick(a)
		if err != nil {
			return nil, err
		}
		at = append(at, i)
		if len(at) == len(axes) || !p.accept(":") {
			break
		}
	}
	return at, nil
}

// probabilities reads a T or O entry into a table whose rows range over an axis.
func (p *parser) probabilities(table [][]odds, columns *axis) error {
	at, err := p.place(&p.actions, &p.states, columns)
	switch {
	case err != nil:
		return err
	case len(at) == 3:
		return p.single(table, at, columns)
	case len(at) == 2:
		row := p.start
		if columns != &p.states || !p.accept("reset") {
			if row, err = p.row(columns); err != nil {
				return err
			}
		}
		return p.set(table, at[0], at[1], row)
	case p.accept("uniform"):
		return p.set(table, at[0], every, uniform(len(columns.names)))
	}
	identity := len(columns.names) == len(p.States) && p.accept("identity")
	for state := range p.States {
		row := odds{{state, 1}}
		if !identity {
			row, err = p.row(columns)
		}
		if err = cmp.Or(err, p.set(table, at[0], state, row)); err != nil {
			return err
		}
	}
	return nil
}

// single reads one probability.
func (p *parser) single(table [][]odds, at []int, columns *axis) error {
	x, ok := p.number(0, 1)
	switch {
	case !ok:
		return p.unexpected("a probability from 0 to 1")
	case at[2] != every:
		return p.write(table, at[0], at[1], 1, func(row odds) odds { return append(row, chance{at[2], x}) })
	case x == 0:
		return p.set(table, at[0], at[1], nil)
	}
	return p.set(table, at[0], at[1], level(len(columns.names), x))
}

// row reads a probability for each of an axis.
func (p *parser) row(columns *axis) (odds, error) {
	if p.accept("uniform") {
		return uniform(len(columns.names)), nil
	}
	var row odds
	for i := range columns.names {
		x, ok := p.number(0, 1)
		if !ok {
			return nil, p.unexpected("a probability from 0 to 1 (number %d in a row of %d)", i+1, len(columns.names))
		}
		if x > 0 {
			row = append(row, chance{i, x})
		}
	}
	return row, nil
}

func uniform(n int) odds { return level(n, 1/float64(n)) }

func level(n int, p float64) odds {
	row := make(odds, n)
	for i := range row {
		row[i] = chance{i, p}
	}
	return row
}

// set replaces the rows for an action and a state, either of which may be every.
func (p *parser) set(table [][]odds, action, state int, row odds) error {
	return p.write(table, action, state, len(row), func(odds) odds { return slices.Clone(row) })
}

// write changes those rows, by so many numbers each.
func (p *parser) write(table [][]odds, action, state, numbers int, change func(odds) odds) error {
	for _, rows := range span(table, action) {
		rows = span(rows, state)
		for i := range rows {
			if err := p.spend(max(numbers, 1)); err != nil {
				return err
			}
			rows[i] = change(rows[i])
		}
	}
	return nil
}

func span[T any](all []T, i int) []T {
	if i == every {
		return all
	}
	return all[i : i+1]
}

func (p *parser) spend(numbers int) error {
	p.written += numbers
	if p.written > mostWritten {
		return fmt.Errorf("with each * and uniform spelled out, the file has over the limit of %d numbers", mostWritten)
	}
	return nil
}

// payments reads an R entry.
func (p *parser) payments() error {
	at, err := p.place(&p.actions, &p.states, &p.states, &p.observations)
	if err != nil {
		return err
	}
	if len(at) == 1 {
		return p.unexpected("a colon and a state")
	}
	return p.pay(at)
}

// pay reads a reward for each way to complete a cell.
func (p *parser) pay(at []int) error {
	const (
		largest = 1e100 // so that no sum overflows
		bulk    = 4     // a reward takes the room of so many probabilities
	)
	if len(at) < len(cell{}) {
		for i := range [...][]string{2: p.States, 3: p.Observations}[len(at)] {
			if err := p.pay(append(at, i)); err != nil {
				return err
			}
		}
		return nil
	}
	x, ok := p.number(-largest, largest)
	if !ok {
		return p.unexpected("a reward")
	}
	if p.costs {
		x = 0 - x // never minus zero
	}
	err := p.spend(bulk)
	p.rewards[cell(at)] = payment{x, p.written}
	return err
}

// settled returns the odds with the last word on each choice, and with rounding errors taken out.
func (o odds) settled() (odds, error) {
	const rounding = 1e-3
	slices.Reverse(o)
	slices.SortStableFunc(o, func(a, b chance) int { return a.of - b.of })
	o = slices.CompactFunc(o, func(a, b chance) bool { return a.of == b.of })
	o = slices.DeleteFunc(o, func(c chance) bool { return c.p == 0 })
	sum := 0.0
	for _, c := range o {
		sum += c.p
	}
	if len(o) == 0 {
		return nil, errors.New("no probabilities are given; they must add up to 1")
	}
	if math.Abs(sum-1) > rounding {
		return nil, fmt.Errorf("the probabilities add up to %.6g; they must add up to 1", sum)
	}
	for i := range o {
		o[i].p /= sum
	}
	return o, nil
}
