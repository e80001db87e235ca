package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"sync"
	"unicode"

	"github.com/piaget/piaget/logfile"
	"golang.org/x/term"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// A console takes a command's results and messages.
type console struct {
	// out keeps its first error until the command ends, so that failing to print stops no learning.
	out *bufio.Writer

	// paged says that a page has been written to it.
	paged bool

	interrupt interrupt
	periods   logfile.Options // of which only the periods are set
	notation  logfile.Options // what the flags say of how logs are written

	mutex    sync.Mutex // progress comes from another goroutine
	messages io.Writer
	terminal bool // messages go to one
	status   bool // the terminal's last line is a status, which the next text replaces
}

// harmless replaces the control codes that a user's text could send to a terminal.
var harmless = runes.Map(func(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
})

func newConsole(stdout, stderr *os.File) *console {
	var out io.Writer = stdout
	if term.IsTerminal(int(stdout.Fd())) {
		out = transform.NewWriter(stdout, harmless)
	}
	return &console{
		out:      bufio.NewWriterSize(out, 64<<10),
		messages: stderr,
		terminal: term.IsTerminal(int(stderr.Fd())) && os.Getenv("TERM") != "dumb",
	}
}

// print writes a result at once.
func (c *console) print(text string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.clearStatus()
	c.out.WriteString(text)
	c.out.Flush()
}

// say writes a message on a line of its own.
func (c *console) say(format string, args ...any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.clearStatus()
	fmt.Fprintln(c.messages, "piaget:", harmless.String(fmt.Sprintf(format, args...)))
}

// setStatus shows a line on the terminal until there is other text.
func (c *console) setStatus(text string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.clearStatus()
	fmt.Fprint(c.messages, text)
	c.status = text != ""
}

func (c *console) clearStatus() {
	if c.status {
		fmt.Fprint(c.messages, "\r\x1b[K")
		c.status = false
	}
}
