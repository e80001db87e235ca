package piaget_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// meter reads a flow in whole units, all but for a trace of its calibration, beside a temperature that wanders.
func meter(flow func(row int) float64) plant {
	return sampled("flow temp", func(rng *rand.Rand) func(int) []any {
		temp := 70.0
		return func(row int) []any {
			temp += 0.05 * rng.NormFloat64()
			return []any{math.Round(flow(row)+0.4*rng.NormFloat64()) + 0.001*float64(rng.IntN(4)), temp}
		}
	})
}

func TestAShiftWithinTheEnvelopeIsOneIncidentFromItsStart(t *testing.T) {
	t.Parallel()
	steady := meter(func(int) float64 { return 32.3 })
	throttled := meter(func(row int) float64 { return 32.3 - amount(during(200, 500)(row), 2) })
	for seed := range uint64(5) {
		model := learn(t, steady.layout(), steady.steps(20+seed, 400))
		if incidents := checked(model, steady.steps(30+seed, 700)); len(incidents) > 0 {
			t.Errorf("a normal run has %v", incidents)
		}
		incidents := checked(model, throttled.steps(30+seed, 700))
		if culprits(incidents) != "flow" || math.Abs(float64(incidents[0].FirstLine-202)) > 15 || math.Abs(float64(incidents[0].LastLine-501)) > 15 {
			t.Errorf("a flow that is low from line 202 to 501 raises %v", incidents)
		}
	}
}

func TestFalseAlarmsOnHeldOutBlocksAreCounted(t *testing.T) {
	t.Parallel()
	// Only the last block has bursts, so limits from the others know nothing of them.
	noisy := func(bursts bool) plant {
		return sampled("level", func(rng *rand.Rand) func(int) []any {
			return func(row int) []any {
				return []any{50 + rng.NormFloat64() + amount(bursts && row >= 3000 && row%100 == 50, 10+rng.Float64())}
			}
		})
	}
	trial := func(p plant, rows int) (int, string) {
		explanation := rulesOnly(learn(t, p.layout(), p.steps(1, rows))).Explain()
		return explanation.Trial.Alarms, explanation.String()
	}
	if alarms, text := trial(noisy(false), 4000); alarms != 0 || !strings.Contains(text, "too short to vouch for fewer than 1 in 1333 rows") {
		t.Errorf("a steady log gives\n%s", text)
	}
	if alarms, text := trial(noisy(true), 4000); alarms != 10 {
		t.Errorf("ten bursts give\n%s", text)
	}
	if _, text := trial(noisy(false), 30_000); strings.Contains(text, "too short") {
		t.Errorf("a long log gives\n%s", text)
	}
}

func TestALoadIsHeldToItsHours(t *testing.T) {
	t.Parallel()
	office := func(lastDay time.Weekday) timed {
		return timed{"load", func(rng *rand.Rand) func(time.Time, float64) string {
			return func(now time.Time, _ float64) string {
				open := now.Weekday() >= time.Monday && now.Weekday() <= lastDay && now.Hour() >= 8 && now.Hour() < 18
				morning := max(0, min(float64(now.Hour()-7)/3, 1))
				return fmt.Sprintf("%.1f", 20+amount(open, 30+30*morning)+3*rng.NormFloat64())
			}
		}}
	}
	model := learnText(t, office(time.Friday).log(21*24, 900, 1))
	if incidents := checkText(model, office(time.Friday).log(14*24, 900, 2)); len(incidents) > 0 {
		t.Errorf("normal weeks have %v", incidents)
	}
	incidents := checkText(model, office(time.Thursday).log(7*24, 900, 3))
	if len(incidents) != 1 || !strings.HasPrefix(incidents[0].Start.String(), "2024-01-05T08") || !strings.HasPrefix(incidents[0].End.String(), "2024-01-05T17") {
		t.Errorf("a Friday without load raises %v", incidents)
	}
}
