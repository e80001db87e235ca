//go:build unix

package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/piaget/piaget"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A child is a running piaget whose standard input stays open.
type child struct {
	*exec.Cmd
	t        *testing.T
	in       io.WriteCloser
	out, err *bufio.Scanner
}

func start(t *testing.T, args ...string) child {
	cmd := exec.CommandContext(t.Context(), "piaget", args...)
	c := child{cmd, t, must(cmd.StdinPipe()), bufio.NewScanner(must(cmd.StdoutPipe())), bufio.NewScanner(must(cmd.StderrPipe()))}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	watchdog := time.AfterFunc(patience, func() { cmd.Process.Kill() })
	t.Cleanup(func() { watchdog.Stop() })
	return c
}

func (c child) awaitLine(lines *bufio.Scanner, prefix string) {
	c.t.Helper()
	for lines.Scan() {
		if strings.HasPrefix(lines.Text(), prefix) {
			return
		}
	}
	c.t.Fatalf("no line starts with %q", prefix)
}

func wantDoorModel(t *testing.T, path string) {
	t.Helper()
	model, err := piaget.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if hidden := len(model.Explain().Hidden); model.Steps() != 600 || hidden != 2 {
		t.Errorf("got %d steps and %d hidden elements, want 600 and 2", model.Steps(), hidden)
	}
}

func TestInterruptWhileWaitingForInputSavesTheWholeRows(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		model := filepath.Join(t.TempDir(), "model.json")
		c := start(t, "learn", "-", "-o", model)
		c.in.Write(append(must(os.ReadFile(doorLog)), "21,push,opens,qui"...))
		c.awaitLine(c.err, "piaget: learning: ")
		c.Process.Signal(signal)
		if err := c.Wait(); err != nil {
			t.Fatalf("%v: %v", signal, err)
		}
		wantDoorModel(t, model)
	}
}

func TestInterruptStopsTheStepsOfAPackedExport(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "model.json")
	c := start(t, "learn", "-", "-o", model)
	log := []byte("time,tag,value\n")
	for i := range 3 * mostReadAhead {
		log = fmt.Appendf(log, "%d,lamp,on\n", 1_700_000_000+60*i)
	}
	c.in.Write(log)
	c.Process.Signal(os.Interrupt)
	if err := c.Wait(); err != nil {
		t.Fatal(err)
	}
	if want := fmt.Sprintf(`"steps":%d,`, mostReadAhead); !strings.Contains(string(must(os.ReadFile(model))), want) {
		t.Errorf("the model lacks %s", want)
	}
}

func TestInterruptBeforeAnyStepSavesNothing(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "model.json")
	c := start(t, "learn", "-", "-o", model)
	c.awaitLine(c.err, "piaget: learning: 0 steps")
	c.Process.Signal(os.Interrupt)
	c.awaitLine(c.err, "piaget: no step was read")
	c.Wait()
	if _, err := os.Stat(model); err == nil || c.ProcessState.ExitCode() != exitError {
		t.Errorf("%v, and looking for the model gave %v", c.ProcessState, err)
	}
}

func TestSecondInterruptKills(t *testing.T) {
	t.Parallel()
	// With a full pipe for its results, the command cannot finish.
	unread, full, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer unread.Close()
	defer full.Close()
	full.SetWriteDeadline(time.Now().Add(100 * time.Millisecond))
	full.Write(make([]byte, 4<<20))

	cmd := exec.CommandContext(t.Context(), "piaget", "run", "flip", "--steps", "1000000000")
	cmd.Stdout = full
	c := child{Cmd: cmd, t: t, err: bufio.NewScanner(must(cmd.StderrPipe()))}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	c.awaitLine(c.err, "piaget: learning: ")
	c.Process.Signal(syscall.SIGTERM)
	c.awaitLine(c.err, "piaget: interrupted")
	c.Process.Signal(syscall.SIGTERM)
	if c.Wait(); c.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGTERM {
		t.Errorf("got %v, want death by the signal", c.ProcessState)
	}
}

func TestClosedOutputLosesNoModel(t *testing.T) {
	t.Parallel()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	model := filepath.Join(t.TempDir(), "model.json")
	cmd := exec.Command("piaget", "learn", doorLog, "--journal", "-o", model)
	cmd.Stdout, cmd.Stderr = writer, writer
	if err := cmd.Run(); err != nil {
		t.Fatal(err)
	}
	wantDoorModel(t, model)
}

func TestPredictAnswersALiveLogRowByRow(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "model.json")
	must(exec.Command("piaget", "learn", doorLog, "-o", model).Output())
	c := start(t, "predict", model, "-")
	io.WriteString(c.in, "session,action,door,siren\n1,lock,shut,quiet\n")
	c.awaitLine(c.out, "2,shut,")
	io.WriteString(c.in, "1,push,,\n")
	c.awaitLine(c.out, "3,shut,")
	c.in.Close()
	if err := c.Wait(); err != nil {
		t.Error(err)
	}
}

func TestCheckReportsALiveLogBeforeItEnds(t *testing.T) {
	t.Parallel()
	model := filepath.Join(t.TempDir(), "model.json")
	must(exec.Command("piaget", "learn", doorLog, "-o", model).Output())
	c := start(t, "check", model, "-", "--format", "jsonl")
	io.WriteString(c.in, "session,action,door,siren\n1,lock,shut,quiet\n1,push,opens,quiet\n")
	c.awaitLine(c.out, `{"episode":"1","first_line":3,`)
	c.in.Close()
	c.awaitLine(c.err, "piaget: incidents: 1 ")
	if c.out.Scan() {
		t.Errorf("it is reported again: %s", c.out.Text())
	}
	if c.Wait(); c.ProcessState.ExitCode() != exitFound {
		t.Errorf("got %v, want exit status %d", c.ProcessState, exitFound)
	}
}
