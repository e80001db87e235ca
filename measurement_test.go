package piaget_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world/mealy"
)

const plantRows = 5000

func stated(m *piaget.Model) (switches []string) {
	for _, control := range m.Explain().Controls {
		for _, sw := range control.Switches {
			switches = append(switches, control.Column+" "+sw.Text)
		}
	}
	slices.Sort(switches)
	return switches
}

// coverage returns the share of an output's values that lie in their intervals.
func coverage(m *piaget.Model, steps []piaget.Step, output string) float64 {
	tracker, inside, j := m.Tracker(), 0, slices.Index(m.Layout().Outputs, output)
	for _, step := range steps {
		p, x := must(tracker.Predict("", step.Inputs...))[j], must(strconv.ParseFloat(step.Outputs[j], 64))
		if x >= p.Low && x <= p.High {
			inside++
		}
		must(0, tracker.Observe(step))
	}
	return float64(inside) / float64(len(steps))
}

// tampered returns steps with an output changed in some of them.
func tampered(steps []piaget.Step, output, from, to int, change func(string) string) []piaget.Step {
	steps = slices.Clone(steps)
	for i := from; i < to; i++ {
		steps[i].Outputs = slices.Clone(steps[i].Outputs)
		steps[i].Outputs[output] = change(steps[i].Outputs[output])
	}
	return steps
}

func plus(offset float64) func(string) string {
	return func(cell string) string { return fmt.Sprint(must(strconv.ParseFloat(cell, 64)) + offset) }
}

func flipped(cell string) string { return map[string]string{"on": "off", "off": "on"}[cell] }

var (
	heating  = []string{"heater turns off when temp rises above 21.5", "heater turns on when temp falls below 19"}
	pumping  = []string{"pump turns off when level rises above 4.5", "pump turns on when level falls below 3"}
	chilling = []string{"compressor turns off when defrost = on", "compressor turns off when temp falls below 2", "compressor turns on when temp rises above 5 and defrost = off", "defrost turns off after 15 rows on"}
)

var controllers = []struct {
	name     string
	plant    plant
	measured string
	truth    []string
}{
	{"thermostat", thermostat(0, 1, 0), "temp", heating},
	{"noisy thermostat", thermostat(0, 1, 0.03), "temp", heating},
	{"tiny and late", thermostat(1, 1e-6, 0), "temp", []string{"heater turns off when temp rises above 0.0000215 (1 row earlier)", "heater turns on when temp falls below 0.000019 (1 row earlier)"}},
	{"huge and delayed", thermostat(4, 1e6, 0), "temp", []string{"heater turns off when temp rises above 21500000 (4 rows earlier)", "heater turns on when temp falls below 19000000 (4 rows earlier)"}},
	{"tank", tank(1, 0), "level", pumping},
	{"tank with an exact flow", tank(1, 0), "flow", pumping},
	{"tank that switches between rows", tank(20, 0), "level", pumping},
	{"tank with a minimum run", tank(1, 12), "level", []string{pumping[0] + ", but only after 12 rows on", pumping[1]}},
	{"fridge", fridge(false), "temp", append(slices.Clip(chilling), "defrost turns on after 120 rows with compressor = on")},
	{"cold room", coldRoom, "temp", append(slices.Clip(chilling), "defrost turns on after 90 rows off")},
	{"flow in whole numbers", tank(1, 0).inWholes(0, 20), "level", pumping},
	{"tank read in whole numbers", tank(1, 0).inWholes(2, 10), "demand", []string{"pump turns off when level rises above 45", "pump turns on when level falls below 30"}},
	{"unlogged pump", tank(1, 0).only(2, 3), "level", []string{"mode1 goes to falling when level rises above 4.5 (1 row earlier)", "mode1 goes to rising when level falls below 3 (1 row earlier)"}},
	{"oven", oven, "temp", []string{"element turns off when (temp - setpoint) rises above 0.5", "element turns on when (temp - setpoint) falls below -0.5"}},
}

func TestControllersAreStatedTrulyAndTrusted(t *testing.T) {
	const fresh = 20_000
	for _, c := range controllers[:max(seeds(len(controllers)), 2)] {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			model, steps := learn(t, c.plant.layout(), c.plant.steps(1, plantRows)), c.plant.steps(2, fresh)
			if got := stated(model); !slices.Equal(got, c.truth) {
				t.Errorf("stated %q, want %q", got, c.truth)
			}
			if incidents := incidentsIn(model, piaget.CheckOptions{}, steps); len(incidents) > fresh/10_000 {
				t.Errorf("a normal log raised %d incidents, first %v", len(incidents), incidents[0])
			}
			if share := coverage(model, steps, c.measured); share < 0.93 || share > 0.97 {
				t.Errorf("the intervals cover %.3f", share)
			}
		})
	}
}

func TestAFaultIsLocatedAndSetsOffNoCascade(t *testing.T) {
	p := tank(1, 0)
	model, steps := learn(t, p.layout(), p.steps(1, plantRows)), p.steps(3, 600)
	const flow, pump, level = 0, 1, 2
	faults := []struct {
		output int
		change func(string) string
	}{{flow, plus(3)}, {level, plus(-0.2)}, {level, plus(40)}, {pump, flipped}, {level, func(string) string { return "ERR" }}}
	for at := 100; at < 500; at += 7 {
		if steps[at-1].Outputs[pump] != steps[at+1].Outputs[pump] {
			continue // a switch may be a row early or late
		}
		for _, fault := range faults {
			got := incidentsIn(model, piaget.CheckOptions{}, tampered(steps, fault.output, at, at+1, fault.change))
			if len(got) != 1 || len(got[0].Findings) != 1 || got[0].Findings[0].Line != steps[at].Line || got[0].Findings[0].Column != p.outputs[fault.output] {
				t.Fatalf("a fault in %s at line %d gave %v", p.outputs[fault.output], steps[at].Line, got)
			}
		}
	}
}

func TestALastingFaultIsOneIncident(t *testing.T) {
	p := thermostat(0, 1, 0.03)
	model, steps := learn(t, p.layout(), p.steps(1, plantRows)), p.steps(3, 800)
	for at := 100; at < 600; at += 23 {
		for name, change := range map[string]func(string) string{"stuck": func(string) string { return steps[at-1].Outputs[1] }, "offset": plus(1)} {
			got := incidentsIn(model, piaget.CheckOptions{}, tampered(steps, 1, at, at+40, change))
			if len(got) != 1 || got[0].Findings[0].Column != "temp" || got[0].Findings[0].Line != steps[at].Line || got[0].LastLine < steps[at+39].Line {
				t.Fatalf("%s for 40 rows from line %d gave %v", name, steps[at].Line, got)
			}
		}
	}
}

func TestALateDefrostIsFoundWhereItWasDue(t *testing.T) {
	p := fridge(true)
	model, steps := learn(t, p.layout(), p.steps(1, plantRows)), p.steps(2, 1000)
	due := 400 + slices.IndexFunc(steps[400:], func(s piaget.Step) bool { return s.Outputs[2] == "on" })
	got := incidentsIn(model, piaget.CheckOptions{}, tampered(steps, 2, due, due+15, flipped))
	if len(got) != 1 || got[0].FirstLine != steps[due].Line || got[0].Findings[0].Column != "defrost" {
		t.Errorf("no defrost from line %d gave %v", steps[due].Line, got)
	}
}

func TestRoundingAndGapsAndMissingValuesRaiseNothing(t *testing.T) {
	p, rng := tank(1, 0), rand.New(rand.NewPCG(1, 1))
	holed := func(steps []piaget.Step) (kept []piaget.Step) {
		for i, step := range steps {
			if rng.IntN(50) == 0 {
				step.Outputs[rng.IntN(len(step.Outputs))] = ""
			}
			if step.Gap = i%500 == 20; i%500 >= 20 {
				kept = append(kept, step)
			}
		}
		return kept
	}
	model := learn(t, p.layout(), holed(p.steps(1, plantRows)))
	if got := stated(model); !slices.Equal(got, pumping) {
		t.Errorf("stated %q", got)
	}
	for _, format := range []string{"%g", "%.2f", "%.1f", "%.3g"} {
		steps := p.steps(2, 5000)
		for _, output := range []int{0, 2, 3} {
			steps = tampered(steps, output, 0, len(steps), func(cell string) string { return fmt.Sprintf(format, must(strconv.ParseFloat(cell, 64))) })
		}
		if got := incidentsIn(model, piaget.CheckOptions{}, holed(steps)); len(got) > 0 {
			t.Errorf("saved as %s: %v", format, got[0])
		}
		if got := incidentsIn(model, piaget.CheckOptions{}, tampered(steps, 2, 900, 901, plus(0.6))); len(got) != 1 || got[0].FirstLine != 902 {
			t.Errorf("saved as %s, a fault at line 902 gave %v", format, got)
		}
	}

	tracker := model.Tracker()
	must(0, tracker.Observe(p.steps(2, 1)[0]))
	near := must(tracker.Predict(""))[2]
	tracker.Skip("")
	if far := must(tracker.Predict(""))[2]; near.High-near.Low > 0.1 || far.High-far.Low < 1.4 {
		t.Errorf("the level is predicted as %+v, and across a gap as %+v", near, far)
	}
}

func TestThresholdsInContextsAndHiddenUpdates(t *testing.T) {
	for _, c := range []struct {
		plant plant
		want  []string
	}{{breaker, []string{"is set when      action = query or wait and load > 80 ", "is cleared when  action = reset "}}, {limiter, []string{"in <= 0.003 ", "in > 0.003 "}}} {
		text := learn(t, c.plant.layout(), c.plant.steps(1, plantRows)).Explain().String()
		for _, want := range c.want {
			if !strings.Contains(text, want) {
				t.Errorf("no %q in\n%s", want, text)
			}
		}
	}
}

func TestNoiseAndWanderingGetNoLaws(t *testing.T) {
	p := plant{outputs: []string{"noise", "walk", "total", "skewed", "lamp"}, start: func(rng *rand.Rand) func() []any {
		walk, total, lamp := 0.0, 0.0, false
		return func() []any {
			walk, total, lamp = walk+rng.NormFloat64(), total+rng.Float64(), lamp != (rng.IntN(20) == 0)
			return []any{rng.NormFloat64(), walk, total, rng.ExpFloat64(), lamp}
		}
	}}
	model := learn(t, p.layout(), p.steps(1, plantRows))
	if e := model.Explain(); len(e.Controls)+len(e.Hidden) > 0 {
		t.Errorf("made up:\n%s", e)
	}
	if got := incidentsIn(model, piaget.CheckOptions{}, p.steps(2, 20_000)); len(got) > 2 {
		t.Errorf("a normal log raised %v", got)
	}
}

func TestWhichNumbersAreMeasurements(t *testing.T) {
	p := plant{inputs: []string{"action"}, outputs: []string{"status", "code", "counts", "milliseconds", "late", "kept"}, start: func(rng *rand.Rand) func() []any {
		counts, row := 500.0, 0
		return func() []any {
			action := rng.IntN(60)
			counts, row = counts+float64(rng.IntN(5)-2), row+1
			return []any{float64(action), float64(rng.IntN(2)), float64(action * 37 % 101), counts, math.Round(100 + 15*rng.NormFloat64()), amount(row > 4200, rng.Float64()), counts}
		}
	}}
	layout := p.layout()
	layout.Discrete = []string{"kept"}
	model := feed(t, must(piaget.NewLearner(layout, piaget.Options{MaxHidden: -1})), p.steps(1, 9000))
	if got := model.Measurements(); !slices.Equal(got, []string{"counts", "milliseconds", "late"}) {
		t.Errorf("got %q", got)
	}
}

func TestALoneColumnOfLargeWholeNumbersIsAMeasurement(t *testing.T) {
	p := plant{outputs: []string{"bytes"}, start: func(rng *rand.Rand) func() []any {
		return func() []any { return []any{math.Round(200_000 + 100_000*rng.ExpFloat64())} }
	}}
	if got := learn(t, p.layout(), p.steps(1, 300)).Measurements(); !slices.Equal(got, []string{"bytes"}) {
		t.Errorf("got %q", got)
	}
}

func TestMeasurementsSurviveSavingAndGoOn(t *testing.T) {
	p := fridge(false).only(0, 2)
	steps := p.steps(1, 3000)
	model := learn(t, p.layout(), steps[:2000])
	loaded := reloaded(model)
	if !reflect.DeepEqual(loaded.Explain(), model.Explain()) || coverage(loaded, steps, "temp") != coverage(model, steps, "temp") {
		t.Error("the loaded model differs")
	}
	i := 0
	for step := range feed(t, must(loaded.Learner(piaget.Options{})), steps[2000:]).Remembered() {
		if !slices.Equal(step.Outputs, steps[i].Outputs) {
			t.Fatalf("step %d is remembered as %q, and was %q", i, step.Outputs, steps[i].Outputs)
		}
		i++
	}
	if i != len(steps) {
		t.Errorf("%d steps are remembered", i)
	}

	small := feed(t, must(piaget.NewLearner(tank(1, 0).layout(), piaget.Options{Memory: 3000})), tank(1, 0).steps(1, 10_000))
	if got := stated(small); !slices.Equal(got, pumping) {
		t.Errorf("with a small memory: %q", got)
	}
}

func TestAMeasurementThatDecidesNothingIsLeftOutOfTheMachine(t *testing.T) {
	truth, rng := must(mealy.Random(4, 3, 3, 1)), rand.New(rand.NewPCG(1, 1))
	steps := machine(truth).episodes(3000, 1)
	for i := range steps {
		steps[i].Outputs = []string{fmt.Sprint(rng.ExpFloat64()), steps[i].Outputs[0]}
	}
	model := learn(t, piaget.Layout{Inputs: simple.Inputs, Outputs: []string{"latency", "output"}, Numbers: []string{"latency"}}, steps)
	if actions := mealy.Distinguish(must(model.Mealy()), truth); actions != nil {
		t.Errorf("the machine differs after %q", actions)
	}
}

func TestAboutTakesADozenLines(t *testing.T) {
	p := tank(20, 0)
	e := learn(t, p.layout(), p.steps(1, 2000)).Explain()
	for _, name := range p.outputs {
		text := must(e.About(strings.ToUpper(name))).String()
		if strings.Count(text, "\n") > 12 || !strings.Contains(text, name) || strings.Contains(text, "falls below 3") != (name == "pump" || name == "level") {
			t.Errorf("about %s:\n%s", name, text)
		}
	}
	if _, err := e.About("pmup"); err == nil || !strings.Contains(err.Error(), "flow, pump, level, demand") {
		t.Errorf("got %v", err)
	}
}

// BenchmarkControllers reports, over 20 pairs of logs, the share whose rules are all stated truly, the
// incidents in 10,000 normal rows, and the least and the greatest coverage of the 95% intervals.
func BenchmarkControllers(b *testing.B) {
	const logs, fresh = 20, 50_000
	for _, c := range controllers {
		b.Run(c.name, func(b *testing.B) {
			right, incidents, covered := 0, 0, []float64(nil)
			for seed := range uint64(logs) {
				model, steps := learn(b, c.plant.layout(), c.plant.steps(300+seed, plantRows)), c.plant.steps(400+seed, fresh)
				if got := stated(model); slices.Equal(got, c.truth) {
					right++
				} else {
					b.Log(got)
				}
				incidents, covered = incidents+len(incidentsIn(model, piaget.CheckOptions{}, steps)), append(covered, coverage(model, steps, c.measured))
			}
			b.ReportMetric(float64(right)/logs, "true")
			b.ReportMetric(float64(incidents)*1e4/logs/fresh, "incidents")
			b.ReportMetric(slices.Min(covered), "least")
			b.ReportMetric(slices.Max(covered), "most")
		})
	}
}

func TestGoroutinesMayShareAModel(t *testing.T) {
	steps := tank(1, 0).steps(1, 600)
	model, faulty := learn(t, tank(1, 0).layout(), steps), tampered(steps, 2, 300, 301, plus(1))
	var results [4]string
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			results[i] = fmt.Sprint(model.Explain(), coverage(model, steps, "level"), incidentsIn(model, piaget.CheckOptions{}, faulty))
		})
	}
	group.Wait()
	if len(slices.Compact(results[:])) > 1 {
		t.Errorf("they got different results: %q", results)
	}
}
