package piaget_test

// Generated protocols whose messages carry data. Each is tested on ids and numbers that training never showed.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/experience"
)

// A protocol has columns such as "action key > reply", and starts sessions that each yield one row a call.
type protocol struct {
	columns string
	session func(rng *rand.Rand) func() []any
}

func (p protocol) layout() piaget.Layout {
	inputs, outputs, _ := strings.Cut(p.columns, ">")
	return piaget.Layout{Inputs: strings.Fields(inputs), Outputs: strings.Fields(outputs)}
}

func (p protocol) log(sessions, length int, seed uint64) (steps []piaget.Step) {
	rng, inputs := rand.New(rand.NewPCG(seed, 0)), len(p.layout().Inputs)
	for range sessions {
		next := p.session(rng)
		for i := range length {
			var cells []string
			for _, cell := range next() {
				cells = append(cells, fmt.Sprint(cell))
			}
			steps = append(steps, piaget.Step{Inputs: cells[:inputs], Outputs: cells[inputs:], Last: i == length-1})
		}
	}
	return steps
}

func newId(rng *rand.Rand) string { return fmt.Sprintf("x%x", rng.Uint32()) }

func newIds(rng *rand.Rand, n int) (ids string) {
	for range n {
		ids += " " + newId(rng)
	}
	return ids
}

func granted(ok bool) string { return map[bool]string{true: "ok", false: "denied"}[ok] }

var echoing = protocol{"action request > reply", func(rng *rand.Rand) func() []any {
	return func() []any {
		id := newId(rng)
		return []any{oneOf(rng, "get put"), id, id}
	}
}}

var wrapping = protocol{"seq len > ack", func(rng *rand.Rand) func() []any {
	return func() []any {
		seq, size := rng.Uint32(), rng.Uint32N(1<<30)
		return []any{seq, size, seq + size + 1}
	}
}}

var locking = protocol{"action file user > result", func(rng *rand.Rand) func() []any {
	files, users, holders := newIds(rng, 2), newIds(rng, 3), map[string]string{}
	return func() []any {
		action, file, user := oneOf(rng, "acquire write release"), oneOf(rng, files), oneOf(rng, users)
		ok := action == "acquire" && holders[file] == "" || action != "acquire" && holders[file] == user
		if ok && action != "write" {
			holders[file] = map[string]string{"acquire": user}[action]
		}
		return []any{action, file, user, granted(ok)}
	}
}}

// storing is a key-value store, whose delete may have no effect.
func storing(deletes bool) protocol {
	return protocol{"action key value > reply", func(rng *rand.Rand) func() []any {
		keys, values := newIds(rng, 3), map[string]string{}
		return func() []any {
			action, key, value, reply := oneOf(rng, "set put get get delete"), oneOf(rng, keys), newId(rng), "ok"
			switch {
			case action == "get" && values[key] == "":
				reply = "nil"
			case action == "get":
				reply = values[key]
			case action != "delete":
				values[key] = value
			case deletes:
				delete(values, key)
			}
			return []any{action, key, value, reply}
		}
	}}
}

var banking = protocol{"action account amount > balance", func(rng *rand.Rand) func() []any {
	accounts, balances := newIds(rng, 2), map[string]int64{}
	return func() []any {
		action, account, amount := oneOf(rng, "deposit withdraw"), oneOf(rng, accounts), rng.Int64N(1<<55)
		switch balance, open := balances[account]; {
		case !open:
			action, balances[account] = "open", amount
		case action == "deposit":
			balances[account] += amount
		case amount > balance:
			return []any{action, account, amount, "refused"}
		default:
			balances[account] -= amount
		}
		return []any{action, account, amount, balances[account]}
	}
}}

// quoting echoes only after a login, which no value tells.
var quoting = protocol{"action text > reply", func(rng *rand.Rand) func() []any {
	in := false
	return func() []any {
		action, text := oneOf(rng, "login logout echo echo"), newId(rng)
		if action != "echo" {
			in = action == "login"
			return []any{action, text, "ok"}
		}
		return []any{action, text, map[bool]string{true: text, false: "denied"}[in]}
	}
}}

func TestProtocolsWithDataAreLearnedExactly(t *testing.T) {
	for says, p := range map[string]protocol{
		"always  -> reply = request":     echoing,
		"ack = (seq + len + 1) mod 2^32": wrapping,
		"is the user of the last acquire with result = ok, for each file, until release": locking,
		"-> reply = held value[key]":        storing(true),
		"if amount > held balance[account]": banking,
		"-> reply = text":                   quoting,
	} {
		model, steps := rulesOnly(learn(t, p.layout(), p.log(100, 20, 1))), p.log(50, 20, 2)
		text := model.Explain().String()
		if n, incidents := wrong(model, steps), checked(model, steps); n > 0 || incidents != nil || !strings.Contains(text, says) {
			t.Errorf("%d are missed, with incidents %v, by\n%s", n, incidents, text)
		}
		for line := 101; line <= 120; line++ {
			outputs := steps[line-1].Outputs
			right := outputs[0]
			outputs[0] = map[string]string{"ok": "denied", "denied": "ok"}[right]
			if outputs[0] == "" {
				outputs[0] = right[:len(right)-1] + string(right[len(right)-1]^1) // a number is off by 1
			}
			incidents := checked(model, steps[:140])
			if len(incidents) != 1 || len(incidents[0].Findings) != 1 || incidents[0].FirstLine != line || incidents[0].Findings[0].Expected != right {
				t.Errorf("%s: %s for %s on line %d gives %v", p.columns, outputs[0], right, line, incidents)
			}
			outputs[0] = right
		}
	}
}

func TestIdsThatBearOnNothingRaiseNothingHoweverManyCome(t *testing.T) {
	p := protocol{"action user > lamp trace", func(rng *rand.Rand) func() []any {
		users := newIds(rng, 3)
		return func() []any {
			action := oneOf(rng, "on off")
			return []any{action, oneOf(rng, users), action, newId(rng)}
		}
	}}
	model, steps := learn(t, p.layout(), p.log(experience.MaxValues/2, 10, 1)), p.log(50, 10, 2)
	if e := model.Explain(); !slices.Equal(e.Ids, []string{"user", "trace"}) || wrong(model, steps) > 0 || checked(model, steps) != nil {
		t.Error(e, checked(model, steps))
	}
}

func TestManySymbolsThatComeAgainStaySymbols(t *testing.T) {
	p := protocol{"action > output", func(rng *rand.Rand) func() []any {
		return func() []any {
			page := rng.IntN(900)
			return []any{fmt.Sprint("get", page), fmt.Sprint("page", page)}
		}
	}}
	if model := learn(t, p.layout(), p.log(1, 6000, 1)); len(model.Symbols("output")) < 890 || model.Explain().Ids != nil {
		t.Errorf("%d symbols, and ids in %v", len(model.Symbols("output")), model.Explain().Ids)
	}
}

func TestHeldValuesOutlastMemoryGapsAndSaving(t *testing.T) {
	p := storing(true)
	learner := must(piaget.NewLearner(p.layout(), piaget.Options{Memory: 2000}))
	model := reloaded(feed(t, learner, p.log(1, 5000, 1)))
	model = feed(t, must(model.Learner(piaget.Options{})), p.log(10, 20, 2))
	steps := p.log(1, 1000, 3)
	if n := wrong(model, steps); n > 0 {
		t.Errorf("%d are missed by\n%s", n, model.Explain())
	}
	steps = slices.Delete(steps, 400, 450)
	steps[400].Gap = true
	if incidents := checked(model, steps); incidents != nil {
		t.Error(incidents)
	}
}

func TestANewKeyIsNotHeldWhereTheStartOfTheLogIsForgotten(t *testing.T) {
	p := protocol{"action key > reply", func(rng *rand.Rand) func() []any {
		keys, held := strings.Fields(newIds(rng, 8)), map[string]bool{}
		return func() []any {
			if rng.IntN(10) == 0 {
				keys[rng.IntN(len(keys))] = newId(rng)
			}
			action, key := oneOf(rng, "delete delete add use"), keys[rng.IntN(len(keys))]
			held[key] = action == "add" || action == "use" && held[key]
			return []any{action, key, granted(action != "use" || held[key])}
		}
	}}
	model := feed(t, must(piaget.NewLearner(p.layout(), piaget.Options{Memory: 2000})), p.log(1, 6000, 1))
	if n := wrong(model, p.log(1, 1000, 2)); n > 0 {
		t.Errorf("%d are missed by\n%s", n, model.Explain())
	}
}

func TestDiffTellsAStoreThatNoLongerDeletes(t *testing.T) {
	model := func(deletes bool, seed uint64) *piaget.Model {
		return learn(t, storing(deletes).layout(), storing(deletes).log(60, 20, seed))
	}
	before := model(true, 1)
	if c := must(before.Diff(model(true, 2))); len(c.Differences) > 0 {
		t.Error(c)
	}
	if c := must(before.Diff(model(false, 2))); c.Sequence == nil || c.Sequence.Before.Value != "nil" || !strings.Contains(c.String(), "action = delete") {
		t.Error(c)
	}
}

func TestAModelWithRegistersIsAWorldThatHoldsValues(t *testing.T) {
	w := must(learn(t, storing(true).layout(), storing(true).log(60, 20, 1)).World())
	must(w.Reset(1))
	for _, exchange := range []string{"get 1 1 nil", "set 1 7 ok", "set 2 8 ok", "get 1 1 7", "delete 1 1 ok", "get 1 1 nil", "get 2 1 8"} {
		words := strings.Fields(exchange)
		if got := must(w.Step(words[:3])).Sensors[0]; got != words[3] {
			t.Errorf("%s: got %s", exchange, got)
		}
	}
}

func BenchmarkData(b *testing.B) {
	for _, sessions := range []int{1000, 10_000} {
		p := storing(true)
		steps := p.log(sessions, 20, 1)
		b.Run(fmt.Sprint(len(steps)), func(b *testing.B) {
			for b.Loop() {
				learn(b, p.layout(), steps)
			}
		})
	}
}
