package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func learn(t testing.TB, text string, options logfile.Options) *piaget.Model {
	log := must(logfile.Open(strings.NewReader(text), "train.csv", options))
	learner := must(piaget.NewLearner(log.Layout(), piaget.Options{}))
	for step, err := log.Read(); err != io.EOF; step, err = log.Read() {
		learner.Observe(t.Context(), must(step, err))
	}
	return learner.Model(t.Context())
}

// guesses is a log in which a random card is seen, and naming it then pays.
func guesses(rows int) string {
	rng := rand.New(rand.NewPCG(1, 0))
	var log strings.Builder
	log.WriteString("episode,card,action,reward,truncated\n")
	for row := range rows {
		card, guess := rng.IntN(2), rng.IntN(2)
		fmt.Fprintf(&log, "%d,%c,%c,%d,%t\n", row/10, 'a'+card, 'a'+guess, 1-card^guess, row%10 == 9)
	}
	return log.String()
}

func TestSeenBeforePredictsRewardFromItsOwnRowButNotSensors(t *testing.T) {
	model := learn(t, guesses(1000), logfile.Options{SeenBefore: true})
	text := guesses(200) + "x,a,a,,true\nx,b,a,,false\n"
	var out strings.Builder
	log := must(logfile.OpenAs(strings.NewReader(text), "test.csv", model.Layout()))
	if err := new(Predictions).Write(csv.NewWriter(&out), model, log); err != nil {
		t.Fatal(err)
	}
	rows, got := must(csv.NewReader(strings.NewReader(text)).ReadAll()), must(csv.NewReader(strings.NewReader(out.String())).ReadAll())
	if len(got) != len(rows) {
		t.Fatalf("got %d rows, want %d", len(got), len(rows))
	}
	cardsRight := 0
	for i := 1; i < len(rows); i++ {
		card, reward := rows[i][1], "0"
		if card == rows[i][2] {
			reward = "1"
		}
		if got[i][0] != fmt.Sprint(i+1) || got[i][3] != reward {
			t.Errorf("line %d is %q, and was predicted as %q", i+1, rows[i], got[i])
		}
		if got[i][1] == card {
			cardsRight++
		}
	}
	if cardsRight > 130 {
		t.Errorf("%d random cards of 202 were predicted, so they leaked", cardsRight)
	}
}

func TestPredictionsAreEscapedUnlessExact(t *testing.T) {
	text := "action,@reply\n" + strings.Repeat("a,=1+1\nb,-1.5\n", 20)
	model := learn(t, text, logfile.Options{})
	for exact, want := range map[bool]string{
		false: `\Afile,line,'@reply,'@reply_p\n'\+new,2,'=1\+1,.*\n'\+new,3,-1.5,`,
		true:  `\Afile,line,@reply,@reply_p\n\+new,2,=1\+1,.*\n\+new,3,-1.5,`,
	} {
		var out strings.Builder
		table := Predictions{Files: true, Exact: exact}
		must(0, table.Write(csv.NewWriter(&out), model, must(logfile.OpenAs(strings.NewReader(text), "+new", model.Layout()))))
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("with Exact %t:\n%s", exact, &out)
		}
	}
}

func TestRowsBetweenTheRegularOnesAndEmptyRowsEachHaveAPrediction(t *testing.T) {
	const start, minutes, ahead = 1.7e9, 600, 30
	var text strings.Builder
	text.WriteString("time,level,pump\n")
	rng, level, pump := rand.New(rand.NewPCG(1, 0)), 30.0, 0
	for minute := range minutes {
		level += float64(2*pump-1) + rng.NormFloat64()/10
		fmt.Fprintf(&text, "%d,%.2f,\n", start+60*minute, level)
		if level < 20 && pump == 0 || level > 40 && pump == 1 {
			pump = 1 - pump
			fmt.Fprintf(&text, "%d,,%d\n", start+60*minute+20, pump)
		}
	}
	model := learn(t, text.String(), logfile.Options{})
	for minute := range ahead {
		fmt.Fprintf(&text, "%d,,\n", start+60*(minutes+minute))
	}
	var out strings.Builder
	log := must(logfile.OpenAs(strings.NewReader(text.String()), "test.csv", model.Layout()))
	if err := new(Predictions).Write(csv.NewWriter(&out), model, log); err != nil {
		t.Fatal(err)
	}
	rows := must(csv.NewReader(strings.NewReader(out.String())).ReadAll())
	if want := strings.Count(text.String(), "\n"); len(rows) != want {
		t.Fatalf("got %d lines, want %d", len(rows), want)
	}
	pumps := map[string]bool{}
	for i, row := range rows[1:] {
		if row[0] != fmt.Sprint(i+2) {
			t.Fatalf("line %d says %s", i+2, row[0])
		}
		if i >= len(rows)-ahead {
			pumps[row[4]] = true
		}
	}
	if !pumps["0"] || !pumps["1"] {
		t.Errorf("the pump is forecast at %v, and it switches every 21 minutes", pumps)
	}
}

func BenchmarkMillionPredictions(b *testing.B) {
	model, text := learn(b, guesses(1000), logfile.Options{}), guesses(1_000_000)
	for b.Loop() {
		log := must(logfile.OpenAs(strings.NewReader(text), "test.csv", model.Layout()))
		if err := new(Predictions).Write(csv.NewWriter(io.Discard), model, log); err != nil {
			b.Fatal(err)
		}
	}
}

func TestALikelihoodIsThatOfItsOwnRowsSymbol(t *testing.T) {
	model := learn(t, guesses(1000), logfile.Options{SeenBefore: true})
	const text = "episode,card,action,reward,truncated\n1,a,a,1,false\n1,a,b,1,false\n1,b,b,,true\n"
	var out strings.Builder
	table := Predictions{Likelihood: true}
	must(0, table.Write(csv.NewWriter(&out), model, must(logfile.OpenAs(strings.NewReader(text), "test.csv", model.Layout()))))
	const want = `,card_likelihood,reward_likelihood\n2,.*,0\.[45]\d*,0\.99\d*\n3,.*,0\.[45]\d*,0\.00\d*\n4,.*,0\.[45]\d*,\n\z`
	if !regexp.MustCompile(want).MatchString(out.String()) {
		t.Error(&out)
	}
}

func TestAnAddedColumnNeverTakesAnOutputsName(t *testing.T) {
	const text = "action,door,door_likelihood,line\npush,open,x,a\npush,shut,y,b\n"
	model := learn(t, text, logfile.Options{})
	var out strings.Builder
	table := Predictions{Likelihood: true}
	must(0, table.Write(csv.NewWriter(&out), model, must(logfile.OpenAs(strings.NewReader(text), "test.csv", model.Layout()))))
	const want = "line_,door,door_p,door_likelihood,door_likelihood_p,line,line_p,door_likelihood_,door_likelihood_likelihood,line_likelihood\n"
	if !strings.HasPrefix(out.String(), want) {
		t.Error(&out)
	}
}
