package mealy

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWriteDOT(t *testing.T) {
	m := Machine{Start: 1, States: []State{
		{"GET /": {`"hi"`, 1}},
		{"hello": {"Alert / Close & Reset", 0}, "ack": {"", 1}},
	}}
	const want = `digraph mealy {
s0 [label="s0"];
s1 [label="s1"];
s0 -> s1 [label="GET &#47;/&#34;hi&#34;"];
s1 -> s1 [label="ack/"];
s1 -> s0 [label="hello/Alert / Close & Reset"];
__start0 [label="", shape=none];
__start0 -> s1;
}
`
	var got strings.Builder
	if err := m.WriteDOT(&got); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, &got, want)
	}
}

func TestWriteThenParse(t *testing.T) {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		`"`, `\`, "/", " ", "\n", "\x00", "\u00a0", "\uFFFD", "&", "#", "47;", "&#47;", "&amp;", "{", "}", "<", "__start0 -> s1",
	}))
	text := rapid.Map(rapid.SliceOfN(piece, 0, 4), func(pieces []string) string { return strings.Join(pieces, "") })
	anyLabels := machines(text.Filter(func(s string) bool { return s != "" }), text)
	rapid.Check(t, func(t *rapid.T) {
		m := anyLabels.Draw(t, "machine")
		var file bytes.Buffer
		if err := m.WriteDOT(&file); err != nil {
			t.Fatal(err)
		}
		if got, err := ParseDOT("m.dot", file.Bytes()); err != nil || !reflect.DeepEqual(got, m) {
			t.Fatalf("got %#v, %v from\n%s", got, err, &file)
		}
	})
}

func TestStrayBytesAreWrittenAsLatin1(t *testing.T) {
	if got, want := formatLabel("caf\xe9", "ok", false), `"caf&#233;/ok"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParseDialects(t *testing.T) {
	const text = "\uFEFF" + `digraph "a door" {
	rankdir=LR // drawing hints are passed over
	__start0 [label="" shape="none"];
	7 [label=open]
	"shut" [shape="circle" label="s0"];
	7 -> shut[color=red, label="push / bang/click "];
	7 -> shut [label="push/bang/click"];
	subgraph { "7" -> 7 [label="say \"hi\"/"] }
	shut -> 7 [label=<pull | kick<br />creak / a &amp; b>];
	shut -> shut [label="lock/" +
		"a + b"] // with a 5" bolt
	7 -> 7 [label=<<table border="0"><tr><td>wait</td><td>/</td><td>calm</td></tr></table>>]
	__start0 -> shut  [label=""];
}`
	want := Machine{Start: 1, States: []State{
		{"push": {"bang/click", 1}, `say "hi"`: {"", 0}, "wait": {"calm", 0}},
		{"pull": {"creak / a & b", 0}, "kick": {"creak / a & b", 0}, "lock": {"a + b", 1}},
	}}
	if got, err := ParseDOT("door.dot", []byte(text)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestAnActionHasOneSpelling(t *testing.T) {
	var text strings.Builder
	err := Machine{States: []State{{"{get}": {"{}", 1}}, {"{get}": {"denied", 0}}}}.WriteDOT(&text)
	if err != nil || strings.Count(text.String(), `"&#123;get}/`) != 2 {
		t.Errorf("got %s, %v", text.String(), err)
	}
}

func FuzzParseDOT(f *testing.F) {
	f.Add([]byte(`digraph { __start0 -> a; a -> a [label="x/" + "y"] a -> a [label=<<b>z</b>/1>] }`))
	f.Fuzz(func(t *testing.T, text []byte) {
		if m, err := ParseDOT("m.dot", text); err == nil && m.validate() != nil {
			t.Errorf("%q gives %v", text, m)
		}
	})
}

func TestParseErrors(t *testing.T) {
	const head = "digraph {\n__start0 -> a\na -> a [label=\"x/1\"]\n"
	for _, test := range []struct{ text, place, problem string }{
		{"", "m.dot:1:1: ", "not valid DOT"},
		{head + "a -> ;\n}", "m.dot:4:6: ", "not valid DOT"},
		{"graph { a -> b }", "m.dot: ", "not valid DOT"},
		{"graph { a -- b }", "m.dot: ", "exactly one digraph"},
		{head + "}" + head + "}", "m.dot: ", "exactly one digraph"},
		{`digraph { a -> a [label="x/1"] }`, "m.dot: ", "no start state"},
		{head + "__start0 -> b\n}", "m.dot:4: ", "another start state"},
		{head + `a -> b [label="x/1"] }`, "m.dot:4: ", "must be deterministic"},
		{head + `a -> a [label="x/2"] }`, "m.dot:4: ", "must be deterministic"},
		{head + `a -> b [label="y"] }`, "m.dot:4: ", `"action/output"`},
		{head + `a -> b [label=<y>] }`, "m.dot:4: ", `"action/output"`},
		{head + `a -> b }`, "m.dot:4: ", `"action/output"`},
		{head + `a -> a }`, "m.dot: a -> a: ", `"action/output"`},
		{head + `a -> b [label=" /1"] }`, "m.dot:4: ", "action is empty"},
		{head + `a -> b -> c [label="y/1"] }`, "m.dot:4: ", "one state to one state"},
		{head + `a -> {b c} [label="y/1"] }`, "m.dot:", "one state to one state"},
	} {
		_, err := ParseDOT("m.dot", []byte(test.text))
		if err == nil || !strings.HasPrefix(err.Error(), test.place) || !strings.Contains(err.Error(), test.problem) {
			t.Errorf("%q: got %v, want %s... %s", test.text, err, test.place, test.problem)
		}
	}
}
