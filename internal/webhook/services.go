package webhook

import (
	"regexp"
	"slices"
	"strings"
)

// service is how one chat service wants a message.
type service struct {
	name     string
	path     *regexp.Regexp
	pathForm string
	// limit is the length of a whole message.
	limit int
	// text keeps plain text from being read as markup, and label does so inside a link.
	text, label *strings.Replacer
	// link is a format for a label and an address.
	link           string
	strong, bullet string
	// confirmation names the parameter without which the service answers before it has taken the message.
	confirmation string
	payload      func(title string, lines []string) any
}

// gap has no width. It parts the characters that together would make a mention or a link.
const gap = "\u200b"

func escaper(replacements []string, backslashed string) *strings.Replacer {
	pairs := slices.Concat([]string{"@", "@" + gap, "://", ":" + gap + "//"}, replacements)
	for _, mark := range strings.Split(backslashed, "") {
		pairs = append(pairs, mark, `\`+mark)
	}
	return strings.NewReplacer(pairs...)
}

var (
	entities  = []string{"&", "&amp;", "<", "&lt;", ">", "&gt;"}
	slackText = escaper(entities, "")
	// Mattermost rewrites Slack's <!channel> and <address|label> before it reads Markdown, so a backslash would not stop them.
	mattermostText = escaper(entities, "\\`*_~[]|#!$")
)

var services = []*service{
	{
		name: "Slack", path: regexp.MustCompile(`/services/[^/]+/[^/]+/[^/]+$`), pathForm: "/services/TEAM/BOT/KEY",
		limit: 10_000, // Slack refuses blocks of about 13,000 characters in all
		text:  slackText, label: slackText, link: "<%[2]s|%[1]s>", strong: "*", bullet: "• ", payload: slackPayload,
	},
	{
		name: "Mattermost", path: regexp.MustCompile(`/hooks/[^/]+$`), pathForm: "/hooks/KEY", limit: 16_383,
		text: mattermostText, label: mattermostText, link: "[%s](%s)", strong: "**", bullet: "- ", payload: mattermostPayload,
	},
	{
		name: "Discord", path: regexp.MustCompile(`/api/(v\d+/)?webhooks/[^/]+/[^/]+$`), pathForm: "/api/webhooks/ID/KEY",
		limit: 4096, // an embed's description
		text:  escaper([]string{"<", "<" + gap}, "\\`*_~[]|"),
		// In a label Discord shows a backslash, so what could end the link gives way to a character like it.
		label: escaper([]string{"<", "<" + gap, "[", "［", "]", "］", `\`, "＼", "`", "'"}, ""),
		link:  "[%s](%s)", strong: "**", bullet: "- ", confirmation: "wait", payload: discordPayload,
	},
}

// maxLine is the length of a Slack section, which must hold a whole line.
const maxLine = 3000

type slackMessage struct {
	// Text is what a notification shows.
	Text        string       `json:"text"`
	Blocks      []slackBlock `json:"blocks"`
	UnfurlLinks bool         `json:"unfurl_links"`
	UnfurlMedia bool         `json:"unfurl_media"`
}

type slackBlock struct {
	Type string `json:"type"`
	Text struct {
		Type string `json:"type"`
		Text string `json:"text"`
		// Verbatim keeps Slack from finding mentions and links in plain text.
		Verbatim bool `json:"verbatim"`
	} `json:"text"`
}

func slackPayload(title string, lines []string) any {
	message := slackMessage{Text: title}
	for len(lines) > 0 {
		count := 1
		for count < len(lines) && lengthOf(lines[:count+1]...) <= maxLine {
			count++
		}
		block := slackBlock{Type: "section"}
		block.Text.Type, block.Text.Text, block.Text.Verbatim = "mrkdwn", strings.Join(lines[:count], "\n"), true
		if block.Text.Text != "" {
			message.Blocks = append(message.Blocks, block)
		}
		lines = lines[count:]
	}
	return message
}

type mattermostMessage struct {
	Text string `json:"text"`
}

func mattermostPayload(_ string, lines []string) any {
	return mattermostMessage{strings.Join(lines, "\n")}
}

type discordMessage struct {
	Embeds          []discordEmbed `json:"embeds"`
	AllowedMentions struct {
		Parse []string `json:"parse"`
	} `json:"allowed_mentions"`
}

type discordEmbed struct {
	Description string `json:"description"`
}

func discordPayload(_ string, lines []string) any {
	message := discordMessage{Embeds: []discordEmbed{{strings.Join(lines, "\n")}}}
	message.AllowedMentions.Parse = []string{} // an empty list allows none
	return message
}
