package world

import "fmt"

// AddCoauthor ends a commit's message with a Co-authored-by trailer.
func (c *Commit) AddCoauthor(name, email string) {
	if len(c.CoauthorEmails) == 0 {
		c.Message += "\n"
	}
	c.Message += fmt.Sprintf("\nCo-authored-by: %s <%s>", name, email)
	c.CoauthorEmails = append(c.CoauthorEmails, email)
}
