"""The items that set each segment apart, as a bar chart."""

from matplotlib.figure import Figure

from krimp.answers.questions import names_in
from krimp.answers.segments.segmentation import Segmentation
from krimp.base.spelling import counted, percent
from krimp.data.database import Database
from krimp.show.bars import COLOURS, as_shares, caption, chart, check_top
from krimp.show.segments import heading


def plot_segments(found: Segmentation, database: Database, top: int) -> Figure:
    names, captions, bar_rows = names_in(database), [], []
    for number, segment in enumerate(found.segments, 1):
        captions.append(heading(number, segment, database))
        for trait in segment.traits[:top]:
            bar_rows.append(len(captions))
            captions.append(caption([trait.item], names))
    check_top(len(captions))
    title = f"{counted(len(found.segments), 'segment')} in {counted(len(database), 'row')}"
    figure, (panel,), places = chart(title, captions, (1,))
    for row, label in enumerate(panel.get_yticklabels()):
        label.set_fontweight("normal" if row in bar_rows else "bold")
    traits = [trait for segment in found.segments for trait in segment.traits[:top]]
    inside = [trait.inside for trait in traits]
    bars = panel.barh(places[bar_rows], inside, 1.3, color=COLOURS[0])
    panel.barh(places[bar_rows], [trait.outside for trait in traits], 0.5, color=COLOURS[1])
    notes = [f"{percent(trait.inside)} against {percent(trait.outside)}" for trait in traits]
    panel.bar_label(bars, notes, padding=3, fontsize=8)
    as_shares(panel, ["inside the segment", "outside it"], max(inside, default=0), spare=0.35)
    return figure
