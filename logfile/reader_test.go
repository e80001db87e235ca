package logfile

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/logfile/internal/format"
	"github.com/piaget/piaget/logfile/internal/table"
)

func open(t *testing.T, log string, options Options) *Reader {
	t.Helper()
	r, err := Open(strings.NewReader(log), "log.csv", options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func readAll(r *Reader) ([]experience.Step, error) {
	var steps []experience.Step
	for {
		step, err := r.Read()
		if err == io.EOF {
			return steps, nil
		} else if err != nil {
			return steps, err
		}
		step.Inputs, step.Outputs = slices.Clone(step.Inputs), slices.Clone(step.Outputs)
		steps = append(steps, step)
	}
}

// wantSteps compares steps written as "line episode inputs>outputs", with a full stop if last.
func wantSteps(t *testing.T, r *Reader, want ...string) {
	t.Helper()
	steps, err := readAll(r)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range steps {
		text := fmt.Sprintf("%d %s %s>%s", s.Line, s.Episode, strings.Join(s.Inputs, "|"), strings.Join(s.Outputs, "|"))
		if s.Last {
			text += "."
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("steps:\n got %q\nwant %q", got, want)
	}
}

// wantNotes checks that there is one note for each text, and that it starts so.
func wantNotes(t *testing.T, r *Reader, starts ...string) {
	t.Helper()
	if got := r.Notes(); !slices.EqualFunc(got, starts, strings.HasPrefix) {
		t.Errorf("notes:\n got %q\nwant %q", got, starts)
	}
}

func roles(r *Reader) string {
	var parts []string
	for _, c := range r.Columns() {
		parts = append(parts, c.Name+"="+string(c.Role))
	}
	return strings.Join(parts, ", ")
}

func TestStepsKeepOrderLinesAndEpisodes(t *testing.T) {
	r := open(t, "episode,action,output\na,PUT /a/b:c:8080,ok\nb,\"say \"\"hi\"\"\",\"two\nlines\"\n\na,,<C-v>\n", Options{})
	wantSteps(t, r, "2 a PUT /a/b:c:8080>ok", "3 b say \"hi\">two\nlines", "6 a ><C-v>")
	wantNotes(t, r)
}

func TestFlagsEndEpisodes(t *testing.T) {
	const log = "action,Reward,Terminated,TRUNCATED\n,,,\na,1.0,0,False\nb,-1,True,0\nc,0,FALSE,1.0\nd,0,,\n"
	r := open(t, log, Options{})
	want := experience.Layout{Inputs: []string{"action"}, Outputs: []string{"reward", "terminated"}, Numbers: []string{"reward"}}
	if got := r.Layout(); !reflect.DeepEqual(got, want) {
		t.Errorf("layout %+v, want %+v", got, want)
	}
	wantSteps(t, r, "3  a>1|false", "4  b>-1|true.", "5  c>0|false.", "6  d>0|")
	wantSteps(t, open(t, log, Options{Outputs: []string{"reward"}}), "3  a>1", "4  b>-1.", "5  c>0.", "6  d>0")
	wantSteps(t, open(t, log, Options{Outputs: []string{"truncated"}}), "3  a>False", "4  b>0.", "5  c>1.0", "6  d>")
}

func TestRoles(t *testing.T) {
	for _, test := range []struct {
		header  string
		options Options
		want    string
	}{
		{"Trace_ID,Step,TimeStamp,INPUT,lamp", Options{}, "Trace_ID=episode, Step=ignored, TimeStamp=time, INPUT=input, lamp=output"},
		{"case,sessionid,event", Options{}, "case=output, sessionid=episode, event=output"},
		{"event", Options{}, "event=output"},
		{",event", Options{}, "column 1=set aside, event=output"},
		{"run,t,action,key,session", Options{Episode: "RUN", Time: "t", Inputs: []string{"key"}}, "run=episode, t=time, action=output, key=input, session=output"},
		{"episode,time,action,a,b", Options{Outputs: []string{"*"}, Ignore: []string{"b"}}, "episode=episode, time=time, action=input, a=output, b=ignored"},
		{"s1,s2,s2_raw,x", Options{Inputs: []string{"s1"}, Outputs: []string{"S*"}, Ignore: []string{"*raw"}}, "s1=input, s2=output, s2_raw=ignored, x=ignored"},
		{"flow m3/h,temp [C],step", Options{Inputs: []string{"flow*"}, Outputs: []string{"temp [c]", "step"}}, "flow m3/h=input, temp [C]=output, step=output"},
		{"x,x,y", Options{Ignore: []string{"x"}}, "x=ignored, x=ignored, y=output"},
	} {
		log := test.header + "\nv" + strings.Repeat(",v", strings.Count(test.header, ",")) + "\n"
		if got := roles(open(t, log, test.options)); got != test.want {
			t.Errorf("%s with %+v:\n got %s\nwant %s", test.header, test.options, got, test.want)
		}
	}
}

func TestBadLogs(t *testing.T) {
	const good = "action,lamp\na,on\n"
	for _, test := range []struct {
		log     string
		options Options
		want    string
	}{
		{"", Options{}, "log.csv: the log is empty"},
		{"\n , \n", Options{}, "log.csv: the log is empty"},
		{"action,lamp\n,\n", Options{}, "log.csv:1: the log has a header but no rows"},
		{good + "b\n", Options{}, `log.csv:3: the row "b" has only 1 of the 2 cells`},
		{"action,lamp\na\nb\nc\n", Options{}, `log.csv:2: the row "a" has only 1 of the 2 cells`},
		{good + "b,on,off\n", Options{}, "log.csv:3: the row has 3 cells but the header on line 1 names 2"},
		{good + "b,c,\n", Options{}, "log.csv:3: the row has 3 cells"},
		{"action,lamp\nx,a,on\ny,b,off\n", Options{}, "log.csv:2: the row has 3 cells"},
		{"key,lamp\na,on\nkey,lamp\n", Options{}, "log.csv:3: the row repeats the header"},
		{good + "b,\"on\nc,off\n", Options{}, "log.csv:3: a quote is misplaced or never closed"},
		{"A title\n" + good + "b,5\" disk\n", Options{}, "log.csv:4: a quote is misplaced"},
		{good + "\"b\nc\",caf\xe9\n", Options{}, `log.csv:4: "caf\xe9" is not valid UTF-8`},
		{"a\x00,\x00b\x00\n\x00", Options{}, `log.csv:1: "a\x00" holds a NUL byte`},
		{"lamp,action,Lamp\n1,2,3\n", Options{}, `log.csv:1: columns 1 and 3 are both named "Lamp"`},
		{"action,terminated\na,maybe\n", Options{}, `log.csv:2: column "terminated" ends episodes, but holds "maybe"`},
		{good, Options{Inputs: []string{"act"}}, `log.csv:1: --inputs "act" matches no column; choose from "action", "lamp"`},
		{good, Options{Ignore: []string{"x*"}}, `log.csv:1: --ignore "x*" matches no column`},
		{good, Options{Episode: "a*"}, `log.csv:1: --episode "a*" matches no column`},
		{good, Options{Inputs: []string{"lamp"}, Outputs: []string{"LAMP"}}, `log.csv:1: column "lamp" is in both --inputs and --outputs`},
		{good, Options{Inputs: []string{"l*"}, Outputs: []string{"*p"}}, `log.csv:1: column "lamp" is in both`},
		{good, Options{Ignore: []string{"lamp"}}, "log.csv:1: no output is left"},
		{generate("n", 50, func(i int) any { return i }), Options{}, `log.csv:1: no output is left to predict: "n" is set aside as a row counter`},
		{strings.Repeat("x,", format.MaxColumns) + "x\n", Options{}, "log.csv:1: there are more columns than the limit"},
	} {
		r, err := Open(strings.NewReader(test.log), "log.csv", test.options)
		if err == nil {
			_, err = readAll(r)
		}
		if err == nil || !strings.HasPrefix(err.Error(), test.want) {
			t.Errorf("%s:\n got %v\nwant %s", table.Quote(test.log), err, test.want)
		}
	}
}

var lampLayout = experience.Layout{
	Inputs: []string{"action"}, Outputs: []string{"lamp", "level"}, Numbers: []string{"level"}, Episode: "run", Time: "clock",
}

func TestOpenAs(t *testing.T) {
	openAs := func(log string, layout experience.Layout) *Reader {
		r, err := OpenAs(strings.NewReader(log), "log.csv", layout)
		if err != nil {
			t.Fatal(err)
		}
		return r
	}
	r := openAs("Exported,by,me,on,a,Monday\nLEVEL;x;x;Lamp;Run;Action;truncated\n1,50;;;007;r;go;1\nNA;;;NA;r;go;0\nlow;;;1.0;r;go;0\n", lampLayout)
	wantSteps(t, r, "3 r go>007|1.5.", "4 r go>NA|", "5 r go>1.0|low")
	wantNotes(t, r, "log.csv:1: passed over", `log.csv: there is no time column "clock"`, "log.csv:3: commas in numbers", `log.csv:4: "NA" among the numbers`, `log.csv:5: "low" among the numbers`)
	if got, want := roles(r), "level=output, x=ignored, x=ignored, lamp=output, run=episode, action=input, truncated=end of episode"; got != want {
		t.Errorf("roles %s, want %s", got, want)
	}

	r = openAs("action,lamp,level\ngo,on,1\n", lampLayout)
	wantSteps(t, r, "2  go>on|1")
	wantNotes(t, r, `log.csv: there is no column "run", so the rows are read as one episode`, "log.csv: there is no time column")

	r = openAs("session,case\n7,upper\n", experience.Layout{Outputs: []string{"case"}})
	wantSteps(t, r, "2 7 >upper")
	wantNotes(t, r, `log.csv: rows are grouped into episodes by "session"`)

	for log, want := range map[string]string{
		"action;lamp\ngo;on\n":                  `log.csv:1: the header lacks "level", which the model uses; add or rename a column (it has "action", "lamp")`,
		"action,lamp,level,Lamp\ngo,on,1,off\n": `log.csv:1: columns 2 and 4 are both named "lamp"`,
	} {
		if _, err := OpenAs(strings.NewReader(log), "log.csv", lampLayout); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOpenAsDoesNotReadAhead(t *testing.T) {
	notYet := errors.New("not written yet")
	log := io.MultiReader(strings.NewReader("action,lamp,level\r\ngo,on,1\r\n"), iotest.ErrReader(notYet))
	r, err := OpenAs(log, "-", lampLayout)
	if err != nil {
		t.Fatal(err)
	}
	if steps, err := readAll(r); len(steps) != 1 || !errors.Is(err, notYet) {
		t.Errorf("got %v and %v, want one step and then the source's error", steps, err)
	}
}

func TestDoneEndsEpisodesInALogOfStatesActionsAndRewards(t *testing.T) {
	const log = "seen,action,reward,Done\ns0,left,1,0\ns1,right,3,1\ns0,left,4,0\n"
	want := []string{"2  >s0||", "3  left>s1|1|false", "0  right>|3|true.", "4  >s0||", "0  left>|4|false"}
	first := open(t, log, Options{SeenBefore: true})
	again, err := OpenAs(strings.NewReader(log), "log.csv", first.Layout())
	if err != nil {
		t.Fatal(err)
	}
	wantSteps(t, first, want...)
	wantSteps(t, again, want...)
	if outputs := open(t, log, Options{}).Layout().Outputs; !slices.Contains(outputs, "Done") {
		t.Errorf("another log's outputs are %q", outputs)
	}
}

func TestSeenBefore(t *testing.T) {
	const log = `episode,seen,action,reward,terminated
a,s0,left,1,0
b,t0,up,2,0
a,s1,right,3,1
a,s0,left,4,0
b,t1,down,5,0
`
	options := Options{SeenBefore: true}
	wantSteps(t, open(t, log, options),
		"2 a >s0||", "3 b >t0||", "4 a left>s1|1|false", "0 a right>|3|true.",
		"5 a >s0||", "6 b up>t1|2|false", "0 a left>|4|false", "0 b down>|5|false")

	r := open(t, log, options)
	var actions []string
	for step, err := r.Read(); err == nil; step, err = r.Read() {
		if step.Line > 0 {
			actions = append(actions, r.RowInputs()...)
		}
	}
	if want := []string{"left", "up", "right", "left", "down"}; !slices.Equal(actions, want) {
		t.Errorf("row inputs %q, want %q", actions, want)
	}

	// Without a reward or terminated, nothing is left over.
	wantSteps(t, open(t, "seen,action,truncated\nx,a,0\ny,b,1\nz,c,0\n", options), "2  >x", "3  a>y.", "4  >z")
}

func BenchmarkMillionRows(b *testing.B) {
	log := generate("episode,action,output", 1_000_000, func(i int) any {
		return fmt.Sprintf("%d,action-%033d,output-%033d", i/30, i%9, i%23)
	})
	b.SetBytes(int64(len(log)))
	b.ReportAllocs()
	for b.Loop() {
		r, err := Open(strings.NewReader(log), "log.csv", Options{})
		for err == nil {
			_, err = r.Read()
		}
		if err != io.EOF {
			b.Fatal(err)
		}
	}
}
