"""Which part a heading names, in handoffs that follow no template.

Nearly every real heading is unique to its repository, so they are matched by keyword. The first
matching row wins. A weak match gives way to a strong one, and never splits a section it is inside.
"""

import re
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from handoff_lsp.model.parts import Part


class Match(NamedTuple):
    part: Part
    strong: bool


class Urgency(IntEnum):
    """Orders the sections of `next`, so that the first line of the first one is the thing to do first."""

    NEXT = 0
    REMAINING = 1
    AMISS = 2
    LOOSE = 3
    LATER = 4


_CONTENTS = r"^(table of )?contents$"
_NOT_A_PART = rf"{_CONTENTS}|^date$"
_COMMAND = (
    r"\b(resum\w+|restart|continuation|kickoff|starter|opening|(next|new) (session|agent|chat)) prompt"
    r"|^(re(start|sume) command|prompt (for|to) (the )?(next|resume|continue)|command to run$)"
    r"|^prompt (de reprise|à donner)\b|\bстартов\w+ (промпт|инструкция)"
)
_TO_READ = (
    r"\b(memories|files|docs|documents) to (load|read|review|know|touch|open)\b|^read (first|order)"
    r"|\b(what to read|where to look)\b|^(start|begin) by reading|^reading (order|list)"
    r"|先[读讀]|怎[么麼][读讀]|这些文件"
)
_TO_KNOW = (
    r"(must|should|needs? to) know|\b(context|notes?|tips|lessons?|warnings?|gotchas|rules) (for |to )?(the )?next"
    r"|\b(decisions|questions|information|reminders) for (the )?next"
    r"|^(to|dear) (the )?next (\w+ )?(agent|session|claude)$|^(welcome|to whoever)\b"
    r"|\b(guidance|advice|needed|analysis|information|background) for (the )?next|的备注|的備註"
    r"|^(notas?|uwagi|hinweise?|remarques|заметки)\b"
)
_SUCCESS = r"\b(success|acceptance|exit|completion) (criteria|metrics)|definition of done|^done when"
_OVER = (
    r"^(completed|resolved|finished) (to ?dos?|action|follow)|^previous(ly)? .*\b(next|to ?dos?)\b"
    r"|\b(to ?dos?|items|fixes|ups) (completed|shipped|done|resolved)$|^all (remaining|to ?do).* (resolved|done)$"
    r"|^next steps (we|i|already) tried\b|\bpend\w+ (resolvid|resuelt)"
)
_UNCOMMITTED = r"^(pending )?(uncommitted|not (yet )?committed)( changes)?$"
_TRIED = (
    r"\b(failed|abandoned|rejected) (approach|attempt|experiment|idea|fix)|\bdead ?ends?\b|\bruled out\b"
    r"|^(already )?tried\b"
    r"|\b(what|things|approaches|already|we|i)\b.*\b(tried|attempted|failed|(didn t|did not|doesn t|does not) work)\b"
    r"|^(previous )?attempts\b|\b(don t|do not) (repeat|retry)\b|失败的|尝试过|試したこと|踩坑"
)
_VERIFY = (
    r"^(to )?(verify|validate)\b|^(verification|validation)( (commands?|steps?|checklist|on resume))?$|\bsanity check"
    r"|\bhow to (\w+ ){0,2}(verify|test|check|validate|reproduce)\b"
    r"|\b(commands? to|quick) (test|verify|check)|验证方|検証方"
)
_NEXT_STEPS = r"\bnext ?(steps?|actions?)\b"
_LOOKS_LIKE_NEXT = (
    r"\bnext (js|auth|1[2-9])\b|\b(upgrade|migrat\w+) to next$|^todos? (l[oa]s?|os?|el)\b"
    r"|\b(budget|context|quota|tokens|time) remaining|remaining (budget|context|quota|risks?|questions?|limitations?)"
    r"|\bremaining decision$|\b(that|which) affects? |^upcoming \w+ (section|tab|panel|widget|page|view)$"
    r"|remaining considerations|\bfollow ?up commits|^(enables|unblocks)\b|^outstanding (decisions|questions)"
    r"|^(next|todo|resume|continue|work queue|recommendation) (?!recommended|planned|suggested|major|big)\w+"
    r" (architecture|config\w*|feature|bug|styling)$"
    r"|^next state$|^next (agent|owner|reviewer)( (\w+ )?(dev|developer|qa|architect|reviewer|pm|sm))?$"
    r"|^before (ending|closing|finishing|leaving|you (end|finish|leave))\b"
    r"|^(work queue architecture|recommendation (engine|system))"
)
_WARNINGS = r"\bnot to do\b|^(non goals|gotchas|traps|pitfalls|reminders)\b"
_NEXT = (
    r"\bnext\b|\bto ?dos?\b|\baction (items?|required|requested)\b|\bfollow ?ups?\b"
    r"|\b(work|current|task|build|this|ready) queue\b|^queue( ranked|$| open)|^open ranked$"
    r"|^what (i|we) (need|want) you to\b|^what .*\b(should|must|needs? to) (implement|build|do)\b|^immediate pickup"
    r"|\b(build|execution|priority|fix|work|commit) order\b|^current priorit|\bres(ume|tart) point\b"
    r"|\border of (work|implementation|execution|attack)\b|^to (complete|finish) (this|the)\b"
    r"|\bremaining\b|\bwhat (remains|s left|is left)\b|\bleft to\b|\bwork left\b|\bstill (to|missing|needed|open)\b"
    r"|\bwhat s still\b|\bstill do\b|^blocking action"
    r"|\b(needs?|yet) (to be (done|finished|fixed|built)|doing|finishing|fixing|work|attention|to happen)\b"
    r"|\bwhat s queued\b|\bimmediate (\w+ )?(action|task|priorit|step|fix)"
    r"|\b((start|continue|resume) here|where to (start|begin))\b"
    r"|\bpick(ing)? (it )?up\b|\bdo (this |these )?(first|now)\b|^tomorrow\b"
    r"|^(how |where )?to (resume|continue)\b|^(on )?(resume|continue|resuming|resumption)\b|\bcontinuation (point|plan)"
    r"|^(your|first) (\w+ )?(steps?|moves?|actions?|tasks?|job)\b|\bwhen you (come back|return|resume)\b"
    r"|\b(re ?entry|session entry|(suggested|recommended) starting) point\b|\bneeds? to be \w+(ed|en|t)$"
    r"|\b(going|moving|path|way) forward\b|\bwhat to (do|build|implement|fix|finish|work on)\b"
)
_NEXT_IN_OTHER_LANGUAGES = (
    r"下一|下步|下次|下个|下個|后续|後續|待办|待辦|待完成|剩余|剩餘|接下来|接下來"
    r"|次の|次に|次回|次やる|次セッション|やること|残タスク|残作業|残課題|今後|다음|남은|향후|할 일"
    r"|\bpr[oó]xim[oa]s?\b|\bsiguientes?\b|\bqu[ée] sigue|\bprochaine?s?\b|\bsuivante?s?\b|[àa] faire"
    r"|\bfaut faire|\bfaire maintenant|\bord(re|en|em) de (travail|trabajo|trabalho)"
    r"|\bmission prioritaire|^(ta|votre) mission"
    r"|\bprossim[aeio]\b|\bda fare"
    r"|\bnächste|\bvolgende|\bn[äa]sta\b|\bneste\b|\bnæste\b|\bnast[ęe]pn|\bdal[šs][íi] krok|\bsonraki"
    r"|\bs[ıi]radaki|tiếp theo|selanjutnya"
    r"|\bследующ|что дальше|что осталось|\bдальнейш|\bнаступн"
    r"|\bjärgmi|\bseuraav|\bkövetkező|\burmăto|\bεπόμεν|\bsljedeć|\bsegüents?\b|\bďalš|\bberikutnya|הבא|التالي|ถัดไป|अगल"
    r"|\bdo zrobienia|\bzu tun\b|\bnoch offen|\bpor hacer|\ba fazer\b|\b(còn|cần) làm|\brestante?s?\b"
    r"|待开发|待開發|待处理|待處理|待做|待实现|待實作|第一[个個]动作|第一[个個]動作|未着手|やるべき|즉시|해야 할"
    r"|待跟进|待跟進|잔여|^최우선$|^最[优優]先|\bnog (te doen|moet)|^reprise\b|^실행 순서"
    r"|\b(gebaut|getan|gemacht) werden muss|要做"
    r"|\bnaechste|\bзапланирован|\bпредстоит|\bосталось|\bprioritats\b|\bprioridades\b|\bpriorit[ée]s\b"
    r"|\b(acci[oó]n|a[cç][aã]o|azion[ei]|actions?|obiettivo|objetivo|objectif) (in|im|i)m[eé]diat|\bsofort"
)
_OPEN_WORK = (
    r"\b(open|hanging|outstanding|unfinished|incomplete) (\w+ )?(items?|loops?|tasks?|work|actions?|threads?)\b"
    r"|^open (?!source|questions?|issues?|problems?|decisions?|risks?|prs?|pull|ports?|files?|the|in)\w+s$"
    r"|(?<!how )(?<!not )\bto (fix|implement|build|finish|complete|address)$"
    r"|^required (implementations?|changes|work|fixes)$|\bimplementation (path|order)\b|\btasks for\b|^task list\b"
    r"|\bpending\b|\bnot (yet )?(done|started|finished|implemented|completed?)\b"
    r"|^(outstanding|unfinished|incomplete$)|\bloose ends\b"
    r"|\b(work|action|execution|implementation|build) plan\b|^((revised|updated|new) )?plan$"
    r"|^(things|what|ideas) to try\b|\bpriorities\b|^priority (impro|order|task|act)"
    r"|\brecommend\w+( (?!defaults|settings|config|reading|tools|models?)\w+)?$"
    r"|\bfuture (work|steps)\b|^((active|current|open) )?backlog\b|^roadmap|^upcoming|\bmilestones? (order|and gates)\b"
    r"|^(high(est)?|top) priority\b"
    r"|^offen\b|\bfortsetzen\b|\bfehlt noch|\bque falta|\b(amanhã|mañana|demain)\b|\bretomar\b"
    r"|\bcontinuar\b|\bdevi fare|\bkolejn"
    r"|\bdo naprawy|المتبقية|المطلوبة|立即行动|立即行動"
    r"|^(day|session|week) \d+ (tasks|task list|goals|objectives|priorities|deliverables)\b"
    r"| tomorrow$|\ben attente|\bpendientes?\b|\bpend[eê]n[ct]|\boffene (punkte|aufgaben)|未完|미완|미결"
    r"|백로그"
)
_PLAINLY_NEXT = (
    r"(^|what s |to do )next$|\bnext (steps?|actions?|up)\b"
    r"|\b(tasks?|plan|goals?) for (the )?next session|\bexact next"
    r"|^immediate|^priority order|^next (session )?(tasks?|actions?|should|priorit\w+)"
    r"|^下一步|^즉시|^立即|^次のステップ|^다음 (단계|작업)|\bpr[oó]ximos pas|^nächste schritte"
    r"|^prochaines? ([ée]tape|action)|^prossimi (passi|step)|^siguientes pasos|^следующие шаги"
)
_HOW_TO_RESUME = r"^how to (resume|continue|pick up)|^resume checklist"
_ONLY_WHAT_IS_AMISS = r"\bstill (broken|missing|open)|\b(issues|problems|bugs|gaps|risks)\b|\bstatus$"
_FOR_LATER = (
    r"\b(after|later|future|optional|long term|quick start|possibles?|ideas|next (week|month|quarter|year|release))\b"
)
_BLOCKERS = (
    r"\bblock(ers?|ed|ing)\b|\bunresolved\b|\bopen (questions?|issues?|problems?)\b"
    r"|^(waiting|awaiting)\b|阻塞|ブロッカー"
)
_KNOWN_FAULTS = r"\bknown (\w+ )?(issues?|limitations?|gaps?|bugs?|problems?|failures?)\b|\brisks?\b|已知问题|課題"
_DECISIONS = r"\bdecisions?\b(?! tree)|\btrade ?offs?\b|\brationale\b|决策|決定|결정"
_FILES = r"\bfiles?\b|\bartifacts?\b|\breferences?\b|\bkey (documents|locations|paths)\b|文件|ファイル"
_REMINDERS = (
    r"\b(reminders?|gotchas?|traps|pitfalls?|warnings?|caveats?|guardrails|constraints)\b|注意"
    r"|\b(don t|do not)\b|\b(hard|ground) rules\b|^watch\b"
)
_TASK = (
    r"^(\w+ )?(tasks?|goals?|objectives?|mission)$|^(session \d+ )?mission\b"
    r"|\bin progress\b|\bworking on\b|^current (focus|work)|目标"
)
_STATUS = r"\b(status|state)\b|\bwhere (we|things|i|it)\b|\bleft off\b|^progress\b|状态|状況|現状|현재"
_DONE = (
    r"\b(completed?|done|accomplish\w+|shipped|finished|achievements?|delivered|changes|changed|commits|fixed|built)\b"
    r"(?! (needed|required|to make))"
    r"|^(results?|outcome)$|\bwhat (was|we|i|has been|happened)\b(?! (learn|need|know))|完成|完了|완료"
)
_SUMMARY = r"\b(summary|overview|tl dr|tldr)\b|概要"
_CONTEXT = (
    r"\b(context|background|learnings?|lessons?|notes?|findings|insights|discoveries"
    r"|environment|root cause|diagnosis)\b|背景"
)

_ROWS: tuple[tuple[str, Match | None], ...] = (
    (_NOT_A_PART, None),
    (_COMMAND, Match("command", True)),
    (_TO_READ, Match("files", True)),
    (_TO_KNOW, Match("context", True)),
    (_SUCCESS, Match("success", True)),
    (_UNCOMMITTED, Match("status", False)),
    (_OVER, Match("done", False)),
    (_NEXT_STEPS, Match("next", True)),
    (_LOOKS_LIKE_NEXT, None),
    (_TRIED, Match("tried", True)),
    (_VERIFY, Match("verify", True)),
    (_WARNINGS, Match("reminders", False)),
    (_NEXT, Match("next", True)),
    (_NEXT_IN_OTHER_LANGUAGES, Match("next", True)),
    (_OPEN_WORK, Match("next", False)),
    (_BLOCKERS, Match("blockers", True)),
    (_KNOWN_FAULTS, Match("blockers", False)),
    (_DECISIONS, Match("decisions", True)),
    (_FILES, Match("files", False)),
    (_REMINDERS, Match("reminders", False)),
    (_TASK, Match("task", False)),
    (_STATUS, Match("status", False)),
    (_DONE, Match("done", False)),
    (_SUMMARY, Match("status", False)),
    (_CONTEXT, Match("context", False)),
)


def urgency(words: str, strong: bool) -> Urgency:
    if re.search(_FOR_LATER, words) and not words.startswith("next step"):
        return Urgency.LATER
    if is_plainly_next(words):
        return Urgency.NEXT
    if strong and not re.search(_HOW_TO_RESUME, words):
        return Urgency.AMISS if re.search(_ONLY_WHAT_IS_AMISS, words) else Urgency.REMAINING
    return Urgency.LOOSE


def is_plainly_next(words: str) -> bool:
    return bool(re.search(_PLAINLY_NEXT, words))


def is_a_table_of_contents(words: str) -> bool:
    return bool(re.search(_CONTENTS, words))


def starts_with_next_in_another_language(words: str) -> bool:
    return bool(re.match(_NEXT_IN_OTHER_LANGUAGES, words))


@lru_cache(maxsize=2048)
def match_part(words: str) -> Match | None:
    """`words` comes from `words_of`."""
    return next((match for pattern, match in _ROWS if re.search(pattern, words)), None)
