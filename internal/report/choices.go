package report

// Choices are the names that a request's filters may take.
type Choices struct {
	Repositories, Teams []string
	Boards              []BoardChoice
}

// BoardChoice is a board's title, and the owner/number that names it alone.
type BoardChoice struct{ Path, Title string }

func (s *session) choices() (c Choices, err error) {
	for _, r := range s.repositories {
		if !r.isPrivate || !s.request.PublicOnly {
			c.Repositories = append(c.Repositories, r.name)
		}
	}
	if err := s.loadTeams(); err != nil {
		return c, err
	}
	for _, t := range s.teams {
		c.Teams = append(c.Teams, t.name)
	}
	boards, err := s.visibleBoards()
	for _, wantsActive := range []bool{true, false} {
		for _, b := range boards {
			if b.isActive == wantsActive {
				c.Boards = append(c.Boards, BoardChoice{b.path(), b.title})
			}
		}
	}
	return c, err
}
