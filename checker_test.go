package piaget_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/world/builtin"
	"github.com/piaget/piaget/world/mealy"
)

// incidentsIn checks steps, whose lines count from 1.
func incidentsIn(model *piaget.Model, options piaget.CheckOptions, steps []piaget.Step) (incidents []piaget.Incident) {
	checker := must(model.Checker(options))
	for _, step := range steps {
		incidents = append(incidents, must(checker.Check(step))...)
	}
	return append(incidents, checker.End()...)
}

func checked(model *piaget.Model, steps []piaget.Step) []piaget.Incident {
	return incidentsIn(model, piaget.CheckOptions{}, steps)
}

// pawl shows whether a wheel of five teeth has come round, and lamp whether it was last switched on.
var (
	pawl = stateful("turn turn wait", func(teeth *int, action string) any {
		if action == "turn" {
			*teeth++
		}
		return action == "turn" && *teeth%5 == 0
	})
	lamp = stateful("on off wait wait", func(lit *int, action string) any {
		if action != "wait" {
			*lit = strings.Count(action, "n")
		}
		return *lit == 1
	})
)

func TestOneWrongValueIsOneFindingOnItsLine(t *testing.T) {
	for name, s := range map[string]system{"pawl": pawl, "lamp": lamp, "both": interleaved(pawl, lamp)} {
		model, steps := learn(t, simple, s.episodes(2000, 1)), s.walk(5000, 2)
		before := written(model)
		if incidents := checked(model, steps); len(incidents) > 0 {
			t.Fatalf("%s: a normal log raises %v", name, incidents)
		}
		for i := 99; i < len(steps); i += 100 {
			steps[i].Outputs[0] = strconv.FormatBool(steps[i].Outputs[0] == "false")
		}
		incidents := checked(model, steps)
		for i, incident := range incidents {
			f := incident.Findings[0]
			if len(incident.Findings) != 1 || f.Line != 100*(i+1) || f.Column != "output" || f.Seen != steps[f.Line-1].Outputs[0] || f.Expected == f.Seen {
				t.Fatalf("%s: fault %d is reported as %v", name, i+1, incident)
			}
		}
		if len(incidents) != 50 || !bytes.Equal(before, written(model)) {
			t.Errorf("%s: %d of 50 faults are found, or the model has changed", name, len(incidents))
		}
	}
}

func TestALostRowIsOneFindingAndAGapNone(t *testing.T) {
	model, steps := learn(t, simple, pawl.episodes(2000, 1)), pawl.walk(500, 2)
	lost := 100 + slices.IndexFunc(steps[100:], func(s piaget.Step) bool { return s.Inputs[0] == "turn" })
	steps = slices.Delete(steps, lost, lost+1)
	if incidents := checked(model, steps); len(incidents) != 1 || len(incidents[0].Findings) != 1 {
		t.Errorf("a lost row raises %v", incidents)
	}
	steps[lost].Gap = true
	if incidents := checked(model, steps); len(incidents) != 0 {
		t.Errorf("a gap raises %v", incidents)
	}
}

func TestEmptyCellsAreReportedUnlessTrainingHadThemAndUpsetNothing(t *testing.T) {
	s := interleaved(pawl, lamp)
	holed := func(steps []piaget.Step) []piaget.Step {
		for i := 0; i+20 < len(steps); i += 37 {
			steps[i].Outputs[0], steps[i+20].Inputs[0] = "", ""
		}
		return steps
	}
	steps := holed(s.walk(3700, 2))
	incidents := checked(learn(t, simple, s.episodes(2000, 1)), steps)
	for _, incident := range incidents {
		if len(incident.Findings) != 1 || incident.Findings[0].Expected != "a value" {
			t.Fatalf("an empty cell raises %v", incident)
		}
	}
	if len(incidents) != 200 {
		t.Errorf("%d of 200 empty cells are reported", len(incidents))
	}
	if incidents := checked(learn(t, simple, holed(s.episodes(4000, 1))), steps); len(incidents) > 0 {
		t.Errorf("empty cells like those of training raise %v", incidents)
	}
}

func TestNoiseAndChanceRaiseAtMostOneIncidentInTenThousandRows(t *testing.T) {
	if testing.Short() {
		t.Skip("the rate shows only on long logs")
	}
	const rows = 50_000
	layout, drunk := drinks(5000, 1)
	_, fresh := drinks(rows, 2)
	if incidents := checked(learn(t, layout, drunk), fresh); len(incidents) > rows/10_000 {
		t.Errorf("the drink machine raises %v", incidents)
	}
	for _, share := range []float64{0.003, 0.02, 0.2} {
		s := noisy(machine(builtin.Flip()), share, "0 1")
		if incidents := checked(learn(t, simple, s.episodes(5000, 1)), s.episodes(rows, 2)); len(incidents) > rows/10_000 {
			t.Errorf("noise of %v raises %v", share, incidents)
		}
	}
}

func TestANoisyRuleIsReportedWhenItKeepsFailing(t *testing.T) {
	s := noisy(lamp, 0.02, "true false")
	model, steps := learn(t, simple, s.walk(5000, 1)), s.walk(600, 2)
	for i := 500; i < 600; i++ {
		steps[i].Outputs[0] = "false"
	}
	incidents := checked(model, steps)
	if len(incidents) == 0 || incidents[0].FirstLine <= 500 || incidents[0].FirstLine > 530 || !strings.Contains(incidents[0].Findings[0].Rule, "times in its last") {
		t.Errorf("a lamp that fails at line 501 raises %v", incidents)
	}
	if caveats := must(model.Checker(piaget.CheckOptions{})).Caveats(); len(caveats) != 1 || !strings.Contains(caveats[0], "lone wrong value") {
		t.Errorf("the caveats are %q", caveats)
	}
	if keen := incidentsIn(model, piaget.CheckOptions{Sensitivity: 2000}, steps[:500]); len(keen) == 0 {
		t.Error("a high sensitivity reports no lone wrong value")
	}
}

func TestUnknownValuesAreReportedUnlessTheyAreUsual(t *testing.T) {
	steps := lamp.walk(100, 2)
	steps[20].Inputs[0], steps[60].Outputs[0] = "kick", "smoke"
	incidents := checked(learn(t, simple, lamp.walk(1000, 1)), steps)
	if len(incidents) != 2 || incidents[0].Findings[0].Seen != "kick" || incidents[1].Findings[0].Line != 61 {
		t.Errorf("two unknown values raise %v", incidents)
	}
	visitors := stateful("look", func(n *int, _ string) any { *n++; return *n * (1 - min(*n%20, 1)) })
	if incidents := checked(learn(t, simple, visitors.walk(400, 1)), visitors.walk(1000, 1)); len(incidents) > 0 {
		t.Errorf("a column that keeps bringing new values raises %v", incidents)
	}
}

var events = piaget.Layout{Outputs: []string{"event"}}

// order returns the events of one: items are picked, and each is then packed or found missing, in any order.
func order(rng *rand.Rand) []string {
	log := []string{"placed", "paid"}
	for picked, open := 0, 0; picked == 0 || open > 0 || rng.IntN(3) > 0; {
		if open == 0 || rng.IntN(5) < 2 {
			log, picked, open = append(log, "picked"), picked+1, open+1
		} else {
			log, open = append(log, oneOf(rng, "packed packed packed missing")), open-1
		}
	}
	return append(log, "shipped")
}

// sideBySide interleaves so many episodes, five at a time. Each is named by its number.
func sideBySide(n int, seed uint64, episode func(number int, rng *rand.Rand) []string) (steps []piaget.Step) {
	rng, rest, open := rand.New(rand.NewPCG(seed, 0)), map[int][]string{}, []int(nil)
	for next := 0; next < n || len(open) > 0; {
		for ; next < n && len(open) < 5; next++ {
			rest[next], open = episode(next, rng), append(open, next)
		}
		at := rng.IntN(len(open))
		i := open[at]
		steps = append(steps, piaget.Step{Episode: strconv.Itoa(i), Outputs: []string{rest[i][0]}})
		if rest[i] = rest[i][1:]; len(rest[i]) == 0 {
			open = slices.Delete(open, at, at+1)
		}
	}
	return steps
}

func eventModel(t testing.TB, steps []piaget.Step) *piaget.Model {
	return feed(t, must(piaget.NewLearner(events, piaget.Options{MaxHidden: -1})), steps)
}

func TestEpisodesAreHeldToTheirInvariants(t *testing.T) {
	normal := func(_ int, rng *rand.Rand) []string { return order(rng) }
	training := sideBySide(300, 1, normal)
	model := eventModel(t, training[20:len(training)-50]) // it starts and stops in the midst of some
	model = must(piaget.Parse("model", written(model)))
	for _, claim := range []string{"#picked = #packed + #missing", "holds shipped exactly once"} {
		if text := model.Explain().String(); !strings.Contains(text, claim) {
			t.Errorf("%q is not in:\n%s", claim, text)
		}
	}
	if incidents := checked(model, sideBySide(2000, 2, normal)); len(incidents) > 0 {
		t.Errorf("normal orders raise %v", incidents)
	}
	faults := map[int]func([]string) []string{
		10: func(log []string) []string { return log[:len(log)-1] },
		20: func(log []string) []string { return slices.Insert(log, 2, "picked") },
		30: func(log []string) []string { return log[:1] },
		40: func(log []string) []string { // one fault, long before the end
			return slices.Concat([]string{"placed", "packed"}, slices.Repeat([]string{"picked", "packed"}, 5), log[2:])
		},
		45: func(log []string) []string { return slices.Replace(log, 2, 3, "") },
	}
	steps := sideBySide(50, 3, func(i int, rng *rand.Rand) []string {
		if fault := faults[i]; fault != nil {
			return fault(order(rng))
		}
		return order(rng)
	})
	var found []string
	for _, incident := range checked(model, steps) {
		f := incident.Findings[0]
		found = append(found, fmt.Sprint(incident.Episode, " ", strings.Contains(f.Seen, "too soon"), " ", steps[f.Line-1].Episode))
	}
	if slices.Sort(found); fmt.Sprint(found) != "[10 true 10 20 false 20 30 true 30 40 false 40 45 false 45]" {
		t.Errorf("five faulty orders raise %q", found)
	}
}

func TestEpisodesThatAreCutOffNeverEndTooSoon(t *testing.T) {
	for seed := range uint64(seeds(20)) {
		cut := func(_ int, rng *rand.Rand) (log []string) {
			for len(log) < 100 {
				log = append(log, order(rng)...)
			}
			return log[:1+rng.IntN(100)]
		}
		model := eventModel(t, sideBySide(15+15*int(seed), seed, cut))
		if incidents := checked(model, sideBySide(100, 100+seed, cut)); len(incidents) > 0 {
			t.Errorf("seed %d: %v", seed, incidents)
		}
	}
}

func TestAnIncidentIsReportedWhenItIsOverOrAskedFor(t *testing.T) {
	checker := must(learn(t, simple, lamp.walk(500, 1)).Checker(piaget.CheckOptions{Idle: 20}))
	take := func(n int, episode, output string) (over []piaget.Incident) {
		for range n {
			over = append(over, must(checker.Check(piaget.Step{Episode: episode, Inputs: []string{"on"}, Outputs: []string{output}}))...)
		}
		return over
	}
	early := slices.Concat(take(1, "a", "false"), checker.Pending(), checker.Pending())
	if len(early) != 1 || !early[0].Open {
		t.Fatalf("asked early, it reports %v", early)
	}
	if over := slices.Concat(take(5, "a", "true"), take(1000, "a", "false"), take(5, "a", "true")); over != nil {
		t.Fatalf("it is over too soon: %v", over)
	}
	if over := take(1, "a", "true"); len(over) != 1 || !over[0].Again || over[0].LastLine != 1006 || len(over[0].Findings)+over[0].More != 1001 || over[0].More < 900 {
		t.Fatalf("after six quiet rows it reports %v", over)
	}
	if over := slices.Concat(take(1, "a", "false"), take(19, "b", "true")); over != nil || len(take(1, "b", "true")) != 1 {
		t.Errorf("the idle limit does not end the episode on time")
	}
}

func BenchmarkChecker(b *testing.B) {
	s := machine(must(mealy.Random(20, 4, 4, 500)))
	model, steps := learn(b, simple, s.episodes(20_000, 1)), s.episodes(100_000, 2)
	for b.Loop() {
		checked(model, steps)
	}
	b.ReportMetric(float64(b.N*len(steps))/b.Elapsed().Seconds(), "rows/s")
}
