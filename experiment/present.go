package experiment

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"

	"github.com/piaget/piaget/report"
)

// conditionLabels are in the order of [curves.Set.Conditions].
var conditionLabels = [3]string{"A: the first task", "B: the second task, afresh", "AB: the second task, after A"}

// String returns the verdict and the table of figures.
func (r *Results) String() string {
	return r.title() + "\n" + r.figures().String() + r.verdict() + "\n"
}

func (r *Results) title() string {
	switch {
	case r.store == nil:
		return "Transfer from task A to task B"
	case r.store.design.Setting == "paper":
		return r.store.design.Title + " (paper setting)"
	}
	return r.store.design.Title
}

func (r *Results) verdict() string {
	const level = 0.05
	verdict := "There is no significant sign that transfer helped"
	switch {
	case r.P < level && r.Gain > 0:
		verdict = "Transfer helped"
	case r.P < level:
		verdict = "Transfer did harm"
	case r.TwoTailed:
		verdict += " or did harm"
	}
	verdict += fmt.Sprintf(" (p = %s, %s).", probability(r.P), r.tails())
	if !r.TwoTailed && r.GainHigh < 0 {
		verdict += " The interval points to harm, which only a two-tailed test looks for."
	}
	if r.Ratio == nil {
		verdict += " A ratio would mean nothing, since " + r.NoRatio + ", so p tests the gain in area."
	}
	return verdict
}

func (r *Results) tails() string {
	if r.TwoTailed {
		return "two-tailed"
	}
	return "one-tailed"
}

func (r *Results) figures() report.Table {
	ratio, interval := "none", "none"
	if r.Ratio != nil {
		ratio = fmt.Sprintf("%.3f", *r.Ratio)
		interval = span(*r.Low, *r.High)
	}
	table := report.Table{
		{"", "this run"},
		{"transfer ratio", ratio},
		{"95% interval", interval},
		{"p", probability(r.P)},
		{"area under B", number(r.AreaB)},
		{"area under AB", number(r.AreaAB)},
		{"gain in area", number(r.Gain)},
		{"95% interval of the gain", number(r.GainLow) + " to " + number(r.GainHigh)},
	}
	if r.store != nil && r.store.design.Published != nil {
		p := r.store.design.Published
		given := func(figure float64, text string) string {
			if figure == 0 {
				return "not given"
			}
			return text
		}
		for i, cell := range []string{"published", given(p.Ratio, fmt.Sprintf("%.3f", p.Ratio)), given(p.High, span(p.Low, p.High)), given(p.P, fmt.Sprint(p.P))} {
			table[i] = append(table[i], cell)
		}
	}
	return table
}

func span(low, high float64) string { return fmt.Sprintf("%.2f to %.2f", low, high) }

func probability(p float64) string { return fmt.Sprintf("%.4f", p) }

// number keeps four digits, or all those before the point while they are exact.
func number(x float64) string {
	if size := math.Abs(x); size >= 1000 && size < 1e15 {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 4, 64)
}

func (r *Results) plot() report.Plot {
	plot := report.Plot{X: "Training trials", Y: "Score"}
	if r.store != nil {
		plot.Y = scorers[r.store.design.Score].label
	}
	for i, c := range r.Curves.Conditions() {
		means, errs := c.Mean()
		plot.Lines = append(plot.Lines, report.Line{Name: conditionLabels[i], X: c.Trials, Y: means, Error: errs})
	}
	return plot
}

func (r *Results) page() report.Page {
	better := "Lower"
	if r.HigherIsBetter {
		better = "Higher"
	}
	blocks := []report.Block{
		report.Paragraph(r.verdict()),
		r.figures(),
		report.Heading("Learning curves"),
		r.plot(),
		report.Paragraph(fmt.Sprintf("%s is better. Each line is a mean over replications (%d for B, %d for AB), and its band is one standard error either side.",
			better, len(r.Curves.B.Scores), len(r.Curves.AB.Scores))),
		report.Fold{Summary: "The area under each replication's curve", Blocks: []report.Block{r.areas()}},
	}
	if r.store != nil {
		blocks = slices.Concat(blocks, r.models(), r.store.recipe())
	}
	return report.Page{Title: r.title(), Blocks: append(blocks,
		report.Heading("Statistics"),
		report.Paragraph(fmt.Sprintf("Areas are by the trapezoid rule. A ratio above 1, like a gain above 0, means that transfer helped. "+
			"The %s p-value comes from %d resamples of the two conditions' curves pooled, and the intervals from as many of each condition's own, with seed %d. "+
			"With few replications such an interval is too narrow: at 8, it holds the true ratio about 90%% of the time.", r.tails(), r.Resamples, r.Seed)),
		report.Paragraph("Made by "+program()+"."),
	)}
}

func (r *Results) areas() report.Table {
	table := report.Table{{"replication", "B", "AB"}}
	for column, areas := range [][]float64{r.Curves.B.Areas(), r.Curves.AB.Areas()} {
		for i, area := range areas {
			if i+1 == len(table) {
				table = append(table, []string{strconv.Itoa(i + 1), "", ""})
			}
			table[i+1][column+1] = number(area)
		}
	}
	return table
}

func (r *Results) models() []report.Block {
	blocks := []report.Block{report.Heading("What was learned")}
	for _, replication := range r.shown {
		a := replication.Courses[0]
		b := replication.Courses[1]
		ab := replication.Courses[2]
		blocks = append(blocks, report.Fold{Summary: fmt.Sprint("Replication ", replication.Number), Open: replication.Number == 1, Blocks: []report.Block{
			report.Model{Title: "Before transfer: at the end of A", Explanation: a.Model},
			report.Model{Title: "After transfer: at the end of AB", Explanation: ab.Model},
			report.Model{Title: "Without transfer: at the end of B", Explanation: b.Model},
		}})
	}
	return blocks
}

// recipe holds all that is needed to repeat the run, so that the page can travel alone.
func (s *Store) recipe() []report.Block {
	blocks := []report.Block{
		report.Heading("To repeat the run"),
		report.Paragraph("Save this as " + designName + ". A copy is in " + path.Join(storesName, s.fingerprint) + "."),
		report.Code(s.design.toml()),
	}
	for _, name := range slices.Sorted(maps.Keys(s.worldFiles)) {
		blocks = append(blocks, report.Fold{Summary: "And save this beside it as " + name, Blocks: []report.Block{report.Code(s.worldFiles[name])}})
	}
	return append(blocks,
		report.Code("piaget experiment "+designName+" -o results"),
		report.Paragraph("The same program gives the same bytes on any number of cores. Its SHA-256 is "+s.build+"."))
}
