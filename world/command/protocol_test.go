package command

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/piaget/piaget/world"
)

const (
	plainGreeting = `{"piaget": 1, "actions": ["a", "b"], "sensors": {"x": "number", "s": "symbol"}}`
	fullGreeting  = "\uFEFF" + `{"sensors": {"z": "number", "a": ["on", true], "row": [0, 1.0]}, "piaget": 1, "reward": true,` +
		`"actions": {"move": ["to", "é\"", 2], "speed": {"low": 0, "high": 2}},` +
		`"resets": false, "terminates": false, "discount": 0.9, "source": "a lab", "info": [{}]}` + "\r\n"
)

func greet(t testing.TB, line string) dialect {
	t.Helper()
	d, err := parseGreeting([]byte(line))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got %v, want an error with %q", err, part)
		}
	}
}

func TestGreeting(t *testing.T) {
	want := world.Spec{
		Effectors: []world.Effector{{Name: "move", Values: []string{"to", `é"`, "2"}}, {Name: "speed", High: 2}},
		Sensors: []world.Sensor{
			{Name: "z", Number: true}, {Name: "a", Values: []string{"on", "true"}}, {Name: "row", Values: []string{"0", "1"}, Number: true},
		},
		Reward: true, SingleReset: true, Discount: 0.9, Description: world.Description{Source: "a lab"},
	}
	if got := greet(t, fullGreeting).spec; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if got := greet(t, plainGreeting).spec; got.Reward || got.SingleReset || !got.Terminates {
		t.Errorf("the defaults are %+v", got)
	}
}

func TestMasks(t *testing.T) {
	spec := greet(t, `{"piaget": 1, "sensors": {"free": {"allows": {"move": 2}}}, "actions": {"arm": [2], "move": ["to", 2]}}`).spec
	for free, want := range map[string]string{"true": "2", "": "2", "false": "to"} {
		if got := spec.Allowed([]string{"2", "2"}, []string{free}); !reflect.DeepEqual(got, []string{"2", want}) {
			t.Errorf("with %q: got %q", free, got)
		}
	}
}

// badGreetings has, for each fault, what to replace in the plain greeting and with what.
var badGreetings = map[string][2]string{
	"not a JSON object":             {`{`, `Listening {`},
	"not valid JSON":                {`"piaget"`, `'piaget'`},
	"not one whole JSON object":     {`}}`, `}`},
	"duplicate":                     {`"s":`, `"x":`},
	`"piaget" is missing`:           {`"piaget": 1,`, ``},
	`"sensors" is missing`:          {`"sensors"`, `"sensor"`},
	"only version 1":                {`1`, `2`},
	`"reset" is unknown`:            {`1`, `1, "reset": false`},
	`"reward" must be true or`:      {`1`, `1, "reward": "yes"`},
	"from 0 to 1":                   {`1`, `1, "discount": 95`},
	`"actions" must be a list`:      {`["a", "b"]`, `4`},
	"list of values is empty":       {`["a", "b"]`, `[]`},
	"there is no effector":          {`["a", "b"]`, `{}`},
	"rising bounds":                 {`["a", "b"]`, `{"speed": {"low": 2, "high": 2}}`},
	`"high" must be a finite`:       {`["a", "b"]`, `{"speed": {"high": 1e999}}`},
	`"a" is listed twice`:           {`"b"`, `"a"`},
	"a value is empty":              {`"b"`, `null`},
	`sensor "x" must be "number"`:   {`"number"`, `"float"`},
	"or a mask such as":             {`"number"`, `{"forbids": "a"}`},
	"no value of its effector":      {`"number"`, `{"allows": "c"}`},
	`"reward" has its own meaning`:  {`"x"`, `"reward"`},
	`"action" is named twice`:       {`"x"`, `"action"`},
	"there is no sensor and no rew": {`"x": "number", "s": "symbol"`, ``},
	"no device":                     {`1`, `1, "error": "no device"`},
}

func TestBadGreetings(t *testing.T) {
	for fault, edit := range badGreetings {
		_, err := parseGreeting([]byte(strings.Replace(plainGreeting, edit[0], edit[1], 1)))
		wantError(t, err, fault)
	}
}

func TestStepsAreSpelledAsInTheGreeting(t *testing.T) {
	for _, c := range []struct {
		greeting string
		action   []string
		want     string
	}{
		{plainGreeting, []string{"b"}, `{"step": "b"}`},
		{fullGreeting, []string{`é"`, "+.5"}, `{"step": {"move": "é\"", "speed": 0.5}}`},
		{fullGreeting, []string{"2", "2"}, `{"step": {"move": 2, "speed": 2}}`},
		{strings.Replace(plainGreeting, `["a", "b"]`, `{"key": [0, 1]}`, 1), []string{"1"}, `{"step": {"key": 1}}`},
	} {
		d := greet(t, c.greeting)
		if got, err := d.appendStep(nil, c.action); err != nil || string(got) != c.want+"\n" {
			t.Errorf("got %s, %v; want %s", got, err, c.want)
		}
	}
}

var goodAnswers = map[string]world.Outcome{
	`{}`: {Sensors: []string{"", ""}},
	`{"obs": null, "reward": null, "error": null}`:      {Sensors: []string{"", ""}},
	`{"obs": {"s": "a,\"b\"\n", "x": 1.50}}`:            {Sensors: []string{"1.5", "a,\"b\"\n"}},
	`{"obs": {"s": false, "x": null}, "truncated": 1}`:  {Sensors: []string{"", "false"}, Truncated: true},
	`{"obs": {"s": 12345678901234567890123}}`:           {Sensors: []string{"", "12345678901234567890123"}},
	`{"reward": -1e-1, "terminated": true, "info": {}}`: {Sensors: []string{"", ""}, Reward: -0.1, Terminated: true},
}

func TestAnswers(t *testing.T) {
	d := greet(t, plainGreeting)
	d.spec.Reward = true
	for line, want := range goodAnswers {
		if got, err := d.parseAnswer([]byte(line), false); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", line, got, err, want)
		}
	}
}

var badAnswers = map[string]string{
	``:                         "not a JSON object",
	`{} {}`:                    "not one whole JSON object",
	"{\"obs\": \"\xff\"}":      "not valid JSON",
	`{"obs": {"x": NaN}}`:      "send null",
	`{"obs": [1, 2]}`:          `"obs" must be an object`,
	`{"obs": {"y": 1}}`:        `sensor "y" is not among`,
	`{"obs": {"x": "far"}}`:    "not a finite number",
	`{"obs": {"x": 1e999}}`:    "not a finite number",
	`{"obs": {"x": [1, 2]}}`:   "a sensor of its own",
	`{"done": true}`:           `"done" is unknown`,
	`{"reward": 1}`:            `the greeting needs "reward": true`,
	`{"reward": "1"}`:          "must be a finite number",
	`{"terminated": "false"}`:  "must be true or false",
	`{"code": 5, "error": []}`: "[]",
}

func TestBadAnswers(t *testing.T) {
	d := greet(t, plainGreeting)
	for line, fault := range badAnswers {
		_, err := d.parseAnswer([]byte(line), false)
		wantError(t, err, fault)
		if _, refused := errors.AsType[refusal](err); refused != strings.Contains(line, "error") {
			t.Errorf("%s: a refusal is %v", line, refused)
		}
	}
	_, err := d.parseAnswer([]byte(`{"truncated": true}`), true)
	wantError(t, err, "a reset can neither")
	d = greet(t, fullGreeting)
	_, err = d.parseAnswer([]byte(`{"terminated": true}`), false)
	wantError(t, err, `"terminates": false`)
	_, err = d.parseAnswer([]byte(`{"obs": {"row": 2}}`), false)
	wantError(t, err, "none of: 0, 1")
}

// FuzzProtocol checks that only JSON is accepted, that what is accepted can be acted on, and that only JSON is sent.
func FuzzProtocol(f *testing.F) {
	for answer := range goodAnswers {
		f.Add(plainGreeting, answer)
	}
	for answer := range badAnswers {
		f.Add(fullGreeting, answer)
	}
	for _, edit := range badGreetings {
		f.Add(strings.Replace(plainGreeting, edit[0], edit[1], 1), "{}")
	}
	f.Fuzz(func(t *testing.T, greeting, answer string) {
		d, err := parseGreeting([]byte(greeting))
		if err != nil {
			return
		}
		request, err := d.appendStep(nil, d.spec.RandomAction(rand.New(rand.NewPCG(1, 1))))
		if err != nil || !json.Valid(request) || strings.Count(string(request), "\n") != 1 {
			t.Errorf("the request is %q, %v", request, err)
		}
		if outcome, err := d.parseAnswer([]byte(answer), false); err == nil && (!json.Valid([]byte(answer)) || len(outcome.Sensors) != len(d.spec.Sensors)) {
			t.Errorf("the answer was taken as %+v", outcome)
		}
	})
}
