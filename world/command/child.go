package command

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"
)

const (
	// longestLine bounds the memory that a flood can take. It holds some 100,000 sensors.
	longestLine = 4 << 20
	// grace is how long a program is waited for once the outcome no longer depends on it.
	grace = time.Second
)

// A child is a process that answers each line with one line.
type child struct {
	ctx     context.Context
	timeout time.Duration

	cmd           *exec.Cmd
	family        *family
	input, output *os.File
	lines         *bufio.Reader
	hungUp        atomic.Bool
	words         lastWords
	exited        chan struct{} // closed once cmd.ProcessState is set
}

func startChild(ctx context.Context, argv []string, timeout time.Duration) (*child, error) {
	// These pipes are ours, since those of exec close when the process exits, on lines not yet read.
	stdin, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdin.Close()
	output, stdout, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, input.Close())
	}
	defer stdout.Close()

	c := &child{ctx: ctx, timeout: timeout, cmd: exec.Command(argv[0], argv[1:]...), input: input, output: output, exited: make(chan struct{})}
	c.cmd.Stdin = stdin
	c.cmd.Stdout = stdout
	c.cmd.Stderr = &c.words
	c.cmd.WaitDelay = grace / 4 // a process that it left behind may hold its standard error open
	if c.family, err = startFamily(c.cmd); err != nil {
		input.Close()
		output.Close()
		return nil, fmt.Errorf("the world cannot be started: %w; give an executable file, or a program and its script", err)
	}
	c.lines = bufio.NewReaderSize(output, longestLine)
	go func() {
		c.cmd.Wait()
		close(c.exited)
		time.AfterFunc(grace, func() { output.Close() }) // the same goes for its standard output
	}()
	return c, nil
}

// exchange sends a request, if there is one, and returns the next line, which lasts until the next call.
func (c *child) exchange(request []byte) ([]byte, error) {
	answered := make(chan struct{})
	defer close(answered)
	// The short wait is for an answer that came while this process was suspended, as by Ctrl-Z.
	defer time.AfterFunc(c.timeout, func() { c.hangUpUnless(answered, grace/10) }).Stop()
	defer context.AfterFunc(c.ctx, func() { c.hangUpUnless(answered, grace) })()

	if len(request) > 0 {
		c.input.Write(request) // if this fails so does the read, after whatever the child last printed
	}
	line, err := c.lines.ReadSlice('\n')
	if err != nil {
		return nil, c.whyNoLine(line, err)
	}
	if extra, _ := c.lines.Peek(c.lines.Buffered()); len(extra) > 0 && isObject(line) {
		return nil, unasked(extra)
	}
	return line, nil
}

// hangUpUnless closes the pipes after a while, which ends any wait on them.
func (c *child) hangUpUnless(answered <-chan struct{}, wait time.Duration) {
	if !within(wait, answered) {
		c.hungUp.Store(true)
		c.input.Close()
		c.output.Close()
	}
}

func within(limit time.Duration, event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-time.After(limit):
		return false
	}
}

func (c *child) whyNoLine(start []byte, err error) error {
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		return fmt.Errorf("it printed %d MB without ending the line, which starts %s", longestLine>>20, excerpt(start))
	case c.ctx.Err() != nil:
		return interruption{c.ctx.Err()}
	case c.hungUp.Load() && len(start) > 0:
		return fmt.Errorf("it printed %s, and had not ended the line after %v; end each message with a newline", excerpt(start), c.timeout)
	case c.hungUp.Load():
		return fmt.Errorf("it was silent for %v; flush the output after each line or, if it is slow, raise the timeout", c.timeout)
	case len(start) > 0:
		return fmt.Errorf("%s, after printing %s", c.fate(), excerpt(start))
	}
	return errors.New(c.fate())
}

// An interruption is a done context's error, in plainer words.
type interruption struct{ cause error }

func (i interruption) Error() string { return "the wait for it was interrupted" }
func (i interruption) Unwrap() error { return i.cause }

func unasked(lines []byte) error {
	line, _, _ := bytes.Cut(lines, []byte("\n"))
	return fmt.Errorf("it printed the extra line %s; print one line for each request, and anything else to standard error", excerpt(line))
}

// fate says what became of a child whose output has ended.
func (c *child) fate() string {
	if !within(grace, c.exited) {
		return "it closed its standard output"
	}
	return fmt.Sprintf("it ended (%v)", c.cmd.ProcessState)
}

// finish closes the child's input, and waits for it to exit.
func (c *child) finish() error {
	c.input.Close()
	rest := make(chan []byte, 1)
	go func() {
		line, _ := c.lines.ReadSlice('\n')
		rest <- bytes.Clone(line)
		io.Copy(io.Discard, c.lines)
	}()
	if !within(c.timeout, c.exited) {
		return fmt.Errorf("it was still running after %v, and was stopped; leave the loop at the end of the input", c.timeout)
	}
	if !c.cmd.ProcessState.Success() {
		return errors.New(c.fate())
	}
	// A farewell does no harm, but one answer too many means that others were taken for the wrong request.
	if line := <-rest; isObject(line) {
		return unasked(line)
	}
	return nil
}

// end leaves nothing running. A child that has failed may still have a device to put in order,
// so it is first told by its input, then asked, and only then killed.
func (c *child) end() {
	c.input.Close()
	if !within(grace/2, c.exited) {
		c.family.ask()
		within(grace, c.exited)
	}
	c.family.kill()
	c.cmd.Process.Kill() // it may have left its family
	<-c.exited
	c.output.Close()
}

// fail ends the child, and adds its last words to the reason.
func (c *child) fail(reason error) error {
	c.end()
	return c.quote(reason)
}

// quote adds the child's last words to a reason. They come by another pipe than its answers, and may lag.
func (c *child) quote(reason error) error {
	within(grace/10, c.exited)
	if words := c.words.String(); words != "" {
		return fmt.Errorf("%w\nIts last words on standard error:\n%s", reason, words)
	}
	return reason
}
