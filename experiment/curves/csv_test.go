package curves

import (
	"reflect"
	"strings"
	"testing"
)

var sample = Set{
	B:  Condition{Trials: []float64{0, 20}, Scores: [][]float64{{600, 1.0 / 3}, {-2.5, 1e-40}}},
	AB: Condition{Trials: []float64{0, 20}, Scores: [][]float64{{4, 3}}},
}

func TestTablesAreReadAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"our own": string(sample.CSV()),
		"a spreadsheet's": "\ufeffMy study\r\n\r\nScore;Trials;Condition;Replication;Note\r\n0,3333333333333333;20;b;first;\r\n600,0;0;b;first;\r\n" +
			"3;20;ab;first;x\r\n-2,5;0;b;second;\r\n1E-40;20;b;second;\r\n4;0;ab;first;\r\n",
		"R's": `"","condition","replication","trials","score"` + "\n" +
			`"1","B",1,0,600` + "\n" + `"2","B",1,20,0.3333333333333333` + "\n" + `"3","B",2,0,-2.5` + "\n" +
			`"4","B",2,20,1e-40` + "\n" + `"5","AB",1,0,4` + "\n" + `"6","AB",1,20,3` + "\n",
	} {
		if got, _, err := ReadCSV(strings.NewReader(text), name); err != nil || !reflect.DeepEqual(got, sample) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestBadTablesNameTheCause(t *testing.T) {
	for rows, want := range map[string]string{
		"control,1,0,5":    `f.csv:2: the condition is "control"`,
		"B,1,0,NA":         `f.csv:2: column "score" has no value`,
		"B,1,ten,5":        `f.csv:2: column "trials" holds "ten"`,
		"B,1,0,inf":        `f.csv:2: column "score" holds "inf"`,
		"B,1,0,5\nB,1,0,6": `f.csv:3: replication "1" already has a score`,
		"B,1,0,5\nB,2,9,6": `f.csv: condition B: replication "1" has no score after 9 trials`,
	} {
		_, _, err := ReadCSV(strings.NewReader("condition,replication,trials,score\n"+rows), "f.csv")
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestColumnsThatMeanSomethingInALogArePassedOver(t *testing.T) {
	const text = "episode,truncated,condition,replication,trials,score\n7,3 of 10,B,1,0,5\n"
	if _, notes, err := ReadCSV(strings.NewReader(text), "f.csv"); err != nil || len(notes) > 0 {
		t.Errorf("got %v, with the notes %q", err, notes)
	}
}
