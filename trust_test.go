package piaget_test

// A check clears only what it has checked, and what is learned of a plant survives faults, changes and time.

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/rule"
)

// sampled returns a plant whose rows are given by their number.
func sampled(outputs string, start func(rng *rand.Rand) func(row int) []any) plant {
	return plant{outputs: strings.Fields(outputs), start: func(rng *rand.Rand) func() []any {
		next, row := start(rng), -1
		return func() []any {
			row++
			return next(row)
		}
	}}
}

// A kettle heats from 55 to some temperature, and its pressure follows. It may be kept from starting.
type kettle struct {
	top       func(row int) float64
	lockedOut func(row int) bool
}

func (k kettle) plant() plant {
	return sampled("temp heater pressure", func(rng *rand.Rand) func(int) []any {
		temp, on := 60.0, false
		return func(row int) []any {
			top := 70.0
			if k.top != nil {
				top = k.top(row)
			}
			temp += amount(on, 1.9) - 0.7 + 0.1*rng.NormFloat64()
			on = hysteresis(on, temp, 55, top) && (on || k.lockedOut == nil || !k.lockedOut(row))
			return []any{temp, on, 0.02*temp + 0.3 + 0.005*rng.NormFloat64()}
		}
	})
}

func (k kettle) learn(t *testing.T, spoil func([]piaget.Step) []piaget.Step) *piaget.Model {
	steps := k.plant().steps(1, 4000)
	if spoil != nil {
		steps = spoil(steps)
	}
	return learn(t, k.plant().layout(), steps)
}

var boiling = []string{"heater turns off when temp rises above 70", "heater turns on when temp falls below 55"}

func during(from, to int) func(int) bool {
	return func(row int) bool { return row >= from && row < to }
}

func always(cell string) func(string) string { return func(string) string { return cell } }

// culprits returns the column that each incident blames first, in the order of their lines.
func culprits(incidents []piaget.Incident) string {
	slices.SortFunc(incidents, func(a, b piaget.Incident) int { return a.FirstLine - b.FirstLine })
	var columns []string
	for _, incident := range incidents {
		columns = append(columns, incident.Findings[0].Column)
	}
	return strings.Join(columns, " ")
}

func bearing(level float64) plant {
	return sampled("bearing", func(rng *rand.Rand) func(int) []any {
		return func(row int) []any {
			return []any{level + 3*math.Sin(float64(row)*math.Pi/720) + 0.1*rng.NormFloat64()}
		}
	})
}

func TestASlowReadingIsHeldToThePrintedLimit(t *testing.T) {
	for _, days := range []int{1, 3, 7} {
		model := learn(t, bearing(50).layout(), bearing(50).steps(1, 1440*days))
		if got := checked(model, bearing(50).steps(2, 10_000)); len(got) > 1 {
			t.Errorf("after %d days, a normal week raises %v", days, got)
		}
		if got := checked(model, bearing(90).steps(2, 1440)); len(got) != 1 || got[0].LastLine-got[0].FirstLine < 1439 {
			t.Errorf("after %d days, a hot one raises %v", days, got)
		}
		envelopes := model.Explain().Measurements[0].Envelopes
		level := envelopes[slices.IndexFunc(envelopes, func(r piaget.Rule) bool { return strings.Contains(r.Then(), " is ") })]
		var low, high float64
		must(fmt.Sscanf(level.Then(), "bearing is %g to %g", &low, &high))
		for x, want := range map[float64]int{low - 0.0011: 1, low + 0.0011: 0, high - 0.0011: 0, high + 0.0011: 1} {
			// Some readings come first, to show how finely the log is written.
			steps := append(bearing(50).steps(2, 20), piaget.Step{Outputs: []string{fmt.Sprintf("%.4f", x)}, Gap: true, Line: 99})
			if got := checked(model, steps); len(got) != want || want == 1 && !strings.HasPrefix(got[0].Findings[0].Rule, level.String()) {
				t.Errorf("under %q, %v raises %v", level, x, got)
			}
		}
	}
}

func TestAnInputIsWatchedToo(t *testing.T) {
	steps := limiter.steps(2, 100)
	steps[50].Inputs[0] = "0.5"
	if got := culprits(checked(learn(t, limiter.layout(), limiter.steps(1, 2000)), steps)); got != "in" {
		t.Errorf("the incidents blame %q", got)
	}
}

func TestWhatStopsIsAnIncidentWithItsExtent(t *testing.T) {
	p := sampled("meter busy air", func(rng *rand.Rand) func(int) []any {
		meter, busy := 9000.0, false
		return func(int) []any {
			meter += float64(max(rng.IntN(5)-2, 0))
			busy = busy != (rng.IntN(10) == 0)
			return []any{meter, busy, 20 + rng.NormFloat64()}
		}
	})
	model, steps := learn(t, p.layout(), p.steps(1, 3000)), p.steps(2, 12_000)
	if got := checked(model, steps); len(got) > 1 {
		t.Errorf("a total that goes on rising raises %v", got)
	}
	steps = steps[:1000]
	for j, name := range p.outputs {
		for _, cell := range []string{steps[399].Outputs[j], "", "-9999"} {
			got := checked(model, tampered(steps, j, 400, 1000, always(cell)))
			if culprits(got) != name || got[0].FirstLine < 350 || got[0].FirstLine > 402 || got[0].LastLine != 1001 {
				t.Errorf("%s at %q from line 402 raises %v", name, cell, got)
			}
		}
	}
}

func TestLostRowsAreReportedBeyondThoseOfTraining(t *testing.T) {
	losing := func(rows int) func([]piaget.Step) []piaget.Step {
		return func(steps []piaget.Step) []piaget.Step {
			steps = slices.Delete(steps, 200, 200+rows)
			steps[200].Gap, steps[200].Lost = true, rows
			return steps
		}
	}
	whole, gappy := kettle{}.learn(t, nil), kettle{}.learn(t, losing(10))
	for _, c := range []struct {
		model      *piaget.Model
		lost, want int
	}{{whole, 1, 1}, {gappy, 12, 0}, {gappy, 100, 1}} {
		got := checked(c.model, losing(c.lost)(kettle{}.plant().steps(2, 600)))
		if len(got) != c.want || c.want == 1 && !strings.Contains(got[0].Findings[0].Seen, fmt.Sprint(c.lost, " row")) {
			t.Errorf("%d lost rows raise %v", c.lost, got)
		}
	}
}

func TestSeparateCausesGetSeparateIncidents(t *testing.T) {
	const temp, pressure = 0, 2
	model := kettle{}.learn(t, nil)
	for _, c := range []struct {
		output int
		change func(string) string
	}{{pressure, plus(0.015)}, {pressure, plus(-0.05)}, {pressure, plus(0.3)}, {pressure, always("")}, {temp, plus(0.8)}} {
		for seed := range uint64(3) {
			steps := kettle{lockedOut: during(500, 560)}.plant().steps(2+seed, 1400)
			incidents := checked(model, tampered(steps, c.output, 100, 1200, c.change))
			if got := culprits(incidents); got != model.Layout().Outputs[c.output]+" heater" {
				t.Errorf("a lockout while a sensor reads %q for 1 raises %v", c.change("1"), incidents)
			}
		}
	}
}

func TestAFindingCitesItsOwnRuleAndExpectsWhatCouldBe(t *testing.T) {
	p, rng := tank(1, 0), rand.New(rand.NewPCG(1, 1))
	model, steps := learn(t, p.layout(), p.steps(1, plantRows)), p.steps(2, 4000)
	for at := 50; at < 3900; at += 40 {
		steps = tampered(steps, []int{0, 2, 3}[rng.IntN(3)], at, at+1+rng.IntN(10), plus(30*rng.NormFloat64()))
	}
	possible := map[string][2]float64{"flow": {0, 27}, "level": {2.4, 5.2}, "demand": {0, 25}}
	incidents := checked(model, steps)
	if len(incidents) < 80 {
		t.Fatalf("%d of 97 faults are found", len(incidents))
	}
	for _, incident := range incidents {
		for _, f := range incident.Findings {
			if !strings.HasPrefix(f.Rule, f.Column+" ") && !strings.Contains(f.Rule, "-> "+f.Column+" ") {
				t.Errorf("%v cites %s", f, f.Rule)
			}
			var low, high float64
			if n, _ := fmt.Sscanf(f.Expected, "%g to %g", &low, &high); n == 2 && (low < possible[f.Column][0] || high > possible[f.Column][1]) {
				t.Errorf("%v, by %s", f, f.Rule)
			}
			if !strings.Contains(incident.String(), ", "+f.Column+": ") {
				t.Errorf("%s is missing from %v", f.Column, incident)
			}
		}
	}
}

func TestUnrelatedWalksAndTrendsGetNoRelationAndNoAlarm(t *testing.T) {
	for seed := range uint64(seeds(6)) {
		drift, noise, stride := 0.02*float64(seed%2), float64(seed%3), float64(min(seed%5, 1))
		p := sampled("a b c d e", func(rng *rand.Rand) func(int) []any {
			walks := make([]float64, 5)
			return func(int) (cells []any) {
				for i := range walks {
					walks[i] += stride*rng.NormFloat64() + (drift+0.01-0.01*stride)*float64(2*i-5)
					cells = append(cells, walks[i]+(noise+1-stride)*rng.NormFloat64())
				}
				return cells
			}
		})
		steps := p.steps(seed, 6000)
		model := learn(t, p.layout(), steps[:3000])
		for _, m := range model.Explain().Measurements {
			for _, r := range slices.Concat(m.Rules, m.Envelopes) {
				if len(r.Context) > 0 || slices.ContainsFunc(r.Expect[0].Relation.Terms, func(t rule.Term) bool { return t.Column != m.Name }) {
					t.Errorf("seed %d: %v", seed, r)
				}
			}
		}
		if got := checked(model, steps[3000:]); len(got) > 1 {
			t.Errorf("seed %d raises %v", seed, got)
		}
	}
}

func TestAFaultInTrainingIsAnExceptionAndStaysAFault(t *testing.T) {
	for _, rows := range []int{45, 300} {
		model := kettle{lockedOut: during(700, 700+rows)}.learn(t, nil)
		e := model.Explain()
		if got := stated(model); !slices.Equal(got, boiling) || len(e.Exceptions) == 0 || e.Exceptions[0].Column != "heater" || e.Exceptions[0].FirstLine < 700 {
			t.Errorf("after a lockout of %d rows: %q, with exceptions %v", rows, got, e.Exceptions)
		}
		if got := culprits(checked(model, kettle{lockedOut: during(300, 345)}.plant().steps(2, 600))); got != "heater" {
			t.Errorf("after a lockout of %d rows, the next is blamed on %q", rows, got)
		}
	}
	for _, wild := range []string{"2.5", "1e6", "-9999", "32767"} {
		model := kettle{}.learn(t, func(steps []piaget.Step) []piaget.Step { return tampered(steps, 2, 700, 701, always(wild)) })
		if x := model.Explain().Exceptions; len(x) != 1 || x[0].Column != "pressure" {
			t.Errorf("a pressure of %s gives the exceptions %v", wild, x)
		}
		if got := culprits(checked(model, tampered(kettle{}.plant().steps(2, 600), 2, 300, 301, plus(0.06)))); got != "pressure" {
			t.Errorf("after a pressure of %s, a small spike is blamed on %q", wild, got)
		}
	}
}

func TestManyWildValuesWidenNoLimit(t *testing.T) {
	model := kettle{}.learn(t, func(steps []piaget.Step) []piaget.Step {
		for at := 100; at < len(steps); at += 300 {
			steps[at].Outputs[2] = fmt.Sprint(at)
		}
		return steps
	})
	if x := model.Explain().Exceptions; len(x) != 13 {
		t.Errorf("13 wild values give the exceptions %v", x)
	}
	if got := culprits(checked(model, tampered(kettle{}.plant().steps(3, 600), 2, 300, 301, plus(0.06)))); got != "pressure" {
		t.Errorf("a small spike is blamed on %q", got)
	}
}

func TestALateSensorMayBeAbsentOnlyUntilItIsFitted(t *testing.T) {
	absent := func(steps []piaget.Step, from, to int) []piaget.Step { return tampered(steps, 2, from, to, always("")) }
	model := kettle{}.learn(t, func(steps []piaget.Step) []piaget.Step { return absent(steps, 0, 2500) })
	steps := kettle{}.plant().steps(3, 600)
	for rows, want := range map[[2]int]string{{0, 300}: "", {300, 400}: "pressure", {0, 600}: "pressure"} {
		if got := culprits(checked(model, absent(steps, rows[0], rows[1]))); got != want {
			t.Errorf("no pressure in rows %v is blamed on %q", rows, got)
		}
	}
}

func TestASettingThatIsChangedBackIsStatedTwice(t *testing.T) {
	model := kettle{top: func(row int) float64 { return 70 + amount(during(1800, 2300)(row), 3) }}.learn(t, nil)
	if changes := model.Explain().Changes; len(changes) != 2 || !slices.Equal(stated(model), boiling) {
		t.Errorf("the changes are %v, and the rules %q", changes, stated(model))
	}
}

func TestCodesForNoReadingAreMissingValues(t *testing.T) {
	for _, code := range []string{"-9999", "-999.9", "65535", "-200", "-1", "327.67", "3.4028235e38"} {
		coded := func(steps []piaget.Step) []piaget.Step {
			for at := 7; at < len(steps); at += 33 {
				steps[at].Outputs[0] = code
			}
			return steps
		}
		model := kettle{}.learn(t, coded)
		if got := stated(model); !slices.Equal(got, boiling) {
			t.Errorf("with %s: %q", code, got)
		}
		if got := checked(model, tampered(coded(kettle{}.plant().steps(2, 600)), 0, 300, 301, always("5"))); culprits(got) != "temp" || got[0].FirstLine != 302 {
			t.Errorf("with %s, a drop to 5 at line 302 raises %v", code, got)
		}
	}
}

func TestAChangeIsStatedAndThePresentRuleHolds(t *testing.T) {
	retuned := kettle{top: func(row int) float64 { return []float64{70, 66, 68}[min(row/1300, 2)] }}
	model := retuned.learn(t, nil)
	var told []string
	for _, change := range model.Explain().Changes {
		told = append(told, fmt.Sprint(change.Line/100, change.Before[len(change.Before)-3:], change.After[len(change.After)-3:]))
	}
	if got := stated(model); !slices.Equal(told, []string{"13 70 66", "26 66 68"}) || got[0] != "heater turns off when temp rises above 68" || len(got) != 2 {
		t.Errorf("the changes are %q, and the rules %q", told, got)
	}
	if got := checked(model, kettle{}.plant().steps(2, 600)); len(got) < 10 {
		t.Errorf("the old setting raises only %v", got)
	}

	recalibrated := func(steps []piaget.Step) []piaget.Step {
		return tampered(steps, 2, len(steps)*2/3, len(steps), plus(0.1))
	}
	model = kettle{}.learn(t, recalibrated)
	if c := model.Explain().Changes; len(c) != 1 || c[0].Column != "pressure" || c[0].Line != 2668 {
		t.Errorf("an offset from line 2668 gives %v", c)
	}
	if got := checked(model, recalibrated(kettle{}.plant().steps(2, 600))); culprits(got) != "pressure" || got[0].LastLine > 410 {
		t.Errorf("the old calibration up to line 401 raises %v", got)
	}
}

func TestAStatusThatIsNotLoggedIsPredictedByItsRule(t *testing.T) {
	p := kettle{}.plant().only(0, 2)
	p.inputs, p.outputs = p.outputs[:1], p.outputs[1:]
	tracker, wrong := learn(t, p.layout(), p.steps(1, 4000)).Tracker(), 0
	for _, step := range p.steps(2, 2000) {
		if must(tracker.Predict("", step.Inputs...))[0].Value != step.Outputs[0] {
			wrong++
		}
		step.Outputs[0] = ""
		must(0, tracker.Observe(step))
	}
	if wrong > 0 {
		t.Errorf("%d predictions are wrong", wrong)
	}
}

func TestAnIdleControlOutlastsTheMemory(t *testing.T) {
	p := sampled("outside frost", func(rng *rand.Rand) func(int) []any {
		on := false
		return func(row int) []any {
			outside := 4 + 5*math.Sin(float64(row)/30) + 0.03*rng.NormFloat64() + 14*min(max(float64(row-4000)/500, 0), 1)
			on = hysteresis(on, outside, 2, 5)
			return []any{outside, on}
		}
	})
	steps := p.steps(1, 30_000)
	model := feed(t, must(piaget.NewLearner(p.layout(), piaget.Options{Memory: 6000})), steps)
	if got := stated(model); len(got) < 2 || !slices.Equal(got[:2], []string{"frost turns off when outside rises above 5", "frost turns on when outside falls below 2"}) {
		t.Errorf("stated %q", got)
	}
	if got := checked(model, steps[:3000]); len(got) > 0 {
		t.Errorf("the winter raises %v", got)
	}
}

func TestLawsSurviveASearchThatIsCutShortAnywhere(t *testing.T) {
	base := kettle{}.learn(t, nil)
	more, spiked := kettle{}.plant().steps(2, 1500), tampered(kettle{}.plant().steps(3, 600), 2, 300, 301, plus(0.06))
	for asked := 0; asked < 400; asked += 1 + asked/2 {
		ctx, learner := &countdown{Context: t.Context(), limit: asked}, must(base.Learner(piaget.Options{}))
		for _, step := range more {
			must(0, learner.Observe(ctx, step))
		}
		model := learner.Model(ctx)
		if got := stated(model); !slices.Equal(got, boiling) || culprits(checked(model, spiked)) != "pressure" || model.Steps() != 5500 {
			t.Fatalf("cut short after %d: %q, and %v", asked, got, checked(model, spiked))
		}
	}
}

// A table gives a naive reading of worded rules over a log's cells.
type table struct {
	columns []string
	rows    [][]string
}

func (l table) cell(name string, row int) string {
	if row < 0 {
		return ""
	}
	return l.rows[row][slices.Index(l.columns, name)]
}

// read returns what some words read at a row, as a number.
func (l table) read(words string, row int) float64 {
	if rest, ok := strings.CutPrefix(words, "previous "); ok {
		return l.read(rest, row-1)
	} else if rest, ok := strings.CutPrefix(words, "change in "); ok {
		return l.read(rest, row) - l.read(rest, row-1)
	}
	if x, err := strconv.ParseFloat(l.cell(words, row), 64); err == nil {
		return x
	}
	return math.NaN()
}

func (l table) holds(r piaget.Rule, row int) bool {
	return !slices.ContainsFunc(slices.Concat(r.Action, r.Context), func(c rule.Condition) bool {
		if c.Op == "=" {
			return l.cell(c.Column, row-strings.Count(c.Reads, "previous ")) != c.Values[0]
		}
		x, bound := l.read(c.Reads, row), must(strconv.ParseFloat(c.Values[0], 64))
		return !map[string]bool{"<": x < bound, "<=": x <= bound, ">": x > bound, ">=": x >= bound}[c.Op]
	})
}

func (l table) recountSwitch(column string, sw rule.Transition) (support, exceptions, held int) {
	for row := range l.rows {
		if l.cell(column, row-1) != sw.From {
			continue
		}
		happened, due := l.cell(column, row) == sw.To, l.holds(sw.Rule, row)
		for count, counts := range map[*int]bool{&support: happened, &exceptions: happened != due, &held: due} {
			if counts {
				*count++
			}
		}
	}
	return support, exceptions, held
}

func (l table) recountEnvelope(r piaget.Rule) (support, exceptions int) {
	name, relation := r.Expect[0].Column, r.Expect[0].Relation
	for row := range l.rows {
		err := l.read(name, row) - relation.Constant
		if relation.Change {
			err -= l.read(name, row-1)
		}
		for _, term := range relation.Terms {
			err -= term.Weight * l.read(term.Reads, row)
		}
		if math.IsNaN(err) || !l.holds(r, row) {
			continue
		}
		support++
		if err < relation.Low-1e-9 || err > relation.High+1e-9 {
			exceptions++
		}
	}
	return support, exceptions
}

func TestWhatIsStatedCanBeRecountedFromTheLog(t *testing.T) {
	for seed := range uint64(seeds(12)) {
		rng := rand.New(rand.NewPCG(seed, 1))
		grain, noise, floor := math.Pow10(-rng.IntN(3)), 0.5*rng.Float64(), float64(10*rng.IntN(2))
		p := sampled("level drain flow", func(rng *rand.Rand) func(int) []any {
			level, draining := 20.0, false
			return func(int) []any {
				level = max(level+1.7-amount(draining, 3)+0.2*rng.NormFloat64(), 0)
				draining = level > 60 || draining && level > floor
				read := math.Round((level+amount(level > 0, noise)*rng.NormFloat64())/grain) * grain
				return []any{read + amount(rng.IntN(2000) == 0, 900), draining, amount(draining, 5+0.1*rng.NormFloat64())}
			}
		})
		steps, log := p.steps(seed, 3000), table{columns: p.outputs}
		for _, step := range steps {
			log.rows = append(log.rows, step.Outputs)
		}
		e := learn(t, p.layout(), steps).Explain()
		if len(e.Controls) != 1 || len(e.Controls[0].Switches) != 2 {
			t.Fatalf("seed %d: the controls are %v", seed, e.Controls)
		}
		for _, sw := range e.Controls[0].Switches {
			if support, exceptions, held := log.recountSwitch("drain", sw); support != sw.Support || exceptions != sw.Exceptions() || held == 0 {
				t.Errorf("seed %d: %s %s held %d times, and has %d and %d", seed, sw.Text, sw.Evidence(), held, support, exceptions)
			}
		}
		for _, m := range e.Measurements {
			for _, r := range m.Envelopes {
				if support, exceptions := log.recountEnvelope(r); support != r.Support || exceptions != r.Exceptions() {
					t.Errorf("seed %d: %v has %d and %d, not %d and %d", seed, r, support, exceptions, r.Support, r.Exceptions())
				}
			}
		}
	}
}
