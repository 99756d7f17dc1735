package sample

import (
	"time"

	"github.com/hubtally/hubtally/internal/fakehub/internal/choose"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

// planDiscussions gives a company of any size an answered question, a waiting one and an idea, and count more.
func (m *community) planDiscussions(count int) {
	m.at(m.moment(0.9), func() {
		p := m.public[0]
		d, topic := m.ask(p)
		m.LabelDiscussion(d, "documentation")
		m.later(time.Hour, func() { m.answerInReply(p, d, topic) })
	})
	m.at(m.moment(0.93), m.suggest)
	m.at(m.end.Add(-4*day), func() { m.ask(m.anyPublic()) })
	m.scatter(count/4, m.suggest)
	m.scatter(count-count/4, m.seekHelp)
}

// later plans a step once about typical working time has passed.
func (m *community) later(typical time.Duration, run func()) {
	m.at(addWorkingTime(m.Now, time.Minute+time.Duration(m.longTail(float64(typical), 1))), run)
}

// ask opens a question and returns it with its topic.
func (m *community) ask(p *product) (*world.Discussion, helpTopic) {
	topic, part := choose.Random(m.random, helpTopics()), m.part(p)
	d := m.OpenDiscussion(p.repository, m.anyOutsider(), world.Questions, m.phraseAbout(part, topic.title))
	d.Body = topic.body
	return d, topic
}

func (m *community) seekHelp() {
	p := m.anyPublic()
	d, topic := m.ask(p)
	switch luck := m.random.Float64(); {
	case luck < 0.12: // nobody answers
	case luck < 0.2:
		m.later(40*workday, func() { m.CloseDiscussion(d, "OUTDATED") })
	case luck < 0.45:
		m.later(workday, func() { m.answerInReply(p, d, topic) })
	default:
		helper := choose.If(m.chance(0.3), choose.RandomExcept(m.random, m.outsiders, d.Author), nil)
		m.later(6*time.Hour, func() {
			answer := m.CommentOnDiscussion(d, choose.If(helper != nil, helper, m.colleague(p, nil)), topic.answer)
			if m.chance(0.7) {
				m.accept(answer)
			}
		})
	}
}

// answerInReply has a maintainer ask back before answering.
func (m *community) answerInReply(p *product, d *world.Discussion, topic helpTopic) {
	maintainer := m.colleague(p, nil)
	comment := m.CommentOnDiscussion(d, maintainer, "Which version are you on, and on which system?")
	m.later(3*time.Hour, func() {
		m.ReplyInDiscussion(comment, d.Author, m.line(setups))
		m.later(3*time.Hour, func() { m.accept(m.ReplyInDiscussion(comment, maintainer, topic.answer)) })
	})
}

func (m *community) accept(answer *world.DiscussionComment) {
	d := answer.Discussion
	m.later(4*time.Hour, func() {
		m.ReplyInDiscussion(answer, d.Author, m.line(thanks))
		m.MarkAnswer(answer)
		if m.chance(0.4) {
			m.CloseDiscussion(d, "RESOLVED")
		}
	})
}

func (m *community) suggest() {
	p := m.anyPublic()
	d := m.OpenDiscussion(p.repository, m.anyOutsider(), "Ideas", m.phrase(p, ideaTitles))
	d.Body = m.line(ideaBodies)
	m.later(2*workday, func() {
		comment := m.CommentOnDiscussion(d, choose.RandomExcept(m.random, m.outsiders, d.Author), m.line(ideaRemarks))
		m.later(3*workday, func() {
			m.ReplyInDiscussion(comment, m.colleague(p, nil), "We would take a pull request for this, if it stays backwards compatible.")
			m.LabelDiscussion(d, "help wanted")
		})
	})
}
