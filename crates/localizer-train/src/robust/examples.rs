//! The endless stream of examples that the network learns from.

use super::{atlas::Atlas, dice::Dice, objective, scene::Scene, sources::Sources};
use binaural_core::{Direction, Seed};
use binaural_features::spatial::{CUES, Summary};
use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use localizer_dnn::{Shard, Task};
use localizer_runtime::robust::Augmentation;

/// This many examples share a head, a source and its surroundings, and differ in direction.
const PER_SCENE: usize = 4;

pub(super) struct Examples<'a> {
    atlases: &'a [Atlas],
    /// The running sum of the atlases' chances.
    chances: Vec<f32>,
    /// Drawn in place of the `atlases` as often as the augmentation says.
    artificial: &'a [Atlas],
    sources: &'a Sources,
    augmentation: Augmentation,
    /// Whether the examples stand for any head, and so for mirror images too, or for one.
    any_head: bool,
}

impl<'a> Examples<'a> {
    pub(super) fn for_any_head(
        atlases: &'a [Atlas],
        sources: &'a Sources,
        augmentation: Augmentation,
    ) -> Self {
        // Heads with as many measurements are from one laboratory, whose habits the network must not
        // take for granted however many heads it measured. Denser grids teach a little more.
        let chance = |atlas: &Atlas| {
            let alike = atlases.iter().filter(|other| other.measurements() == atlas.measurements());
            (atlas.measurements() as f32).powf(0.25) / (alike.count() as f32).sqrt()
        };
        let running = |sum: &mut f32, atlas| {
            *sum += chance(atlas);
            Some(*sum)
        };
        let chances = atlases.iter().scan(0.0, running).collect();
        Self { atlases, chances, artificial: &[], sources, augmentation, any_head: true }
    }

    pub(super) fn with_artificial(self, artificial: &'a [Atlas]) -> Self {
        Self { artificial, ..self }
    }

    pub(super) fn for_one_head(
        atlas: &'a Atlas,
        sources: &'a Sources,
        augmentation: Augmentation,
    ) -> Self {
        Self {
            any_head: false,
            ..Self::for_any_head(std::slice::from_ref(atlas), sources, augmentation)
        }
    }

    /// Hands `count` examples to `take`, each with its source's direction if it has a source.
    pub(super) fn draw(
        &self,
        count: usize,
        seed: Seed,
        take: &mut dyn FnMut(&Summary, Option<Direction>),
    ) {
        dispatch!(Level::new(), simd => draw(simd, self, count, &mut Dice::new(seed), take));
    }

    fn draw_atlas(&self, dice: &mut Dice) -> &Atlas {
        let point = dice.uniform(0.0..self.chances[self.chances.len() - 1]);
        &self.atlases[self.chances.partition_point(|&sum| sum < point).min(self.atlases.len() - 1)]
    }
}

#[simd]
fn draw<S: Simd>(
    _: S,
    examples: &Examples<'_>,
    count: usize,
    dice: &mut Dice,
    take: &mut dyn FnMut(&Summary, Option<Direction>),
) {
    let mut frames = Vec::new();
    for first in (0..count).step_by(PER_SCENE) {
        let is_artificial =
            !examples.artificial.is_empty() && dice.chance(examples.augmentation.artificial);
        let atlas =
            if is_artificial { dice.pick(examples.artificial) } else { examples.draw_atlas(dice) };
        let scene = Scene::draw(atlas, examples.sources, &examples.augmentation, dice, &mut frames);
        for _ in first..count.min(first + PER_SCENE) {
            let cell = scene.draw_cell(dice);
            let measured = atlas.at(cell);
            let stranger = examples.draw_atlas(dice).at(cell);
            let blended = !is_artificial
                && dice.chance(examples.augmentation.blends)
                && stranger.direction.cosine_to(measured.direction) > 0.96;
            let other = if blended { stranger } else { atlas.beside(cell, dice) };
            let mut transfer = measured.blend(other, dice.uniform(-0.1..0.5).max(0.0));
            let Augmentation { no_torso, no_pinnae, no_phase, .. } = examples.augmentation;
            let lacking = [no_torso, no_pinnae, no_phase].map(|chance| {
                if dice.chance(chance) { dice.uniform(0.3..1.4).min(1.0) } else { 0.0 }
            });
            if lacking != [0.0; 3] {
                transfer.strip(atlas.cones.through(transfer.direction), lacking);
            }
            let mirror = examples.any_head && dice.chance(0.5);
            let (summary, direction) = scene.summary(cell, &transfer, mirror, dice);
            take(&summary, direction);
        }
    }
}

impl Task for Examples<'_> {
    fn target_len(&self) -> usize {
        objective::TARGETS
    }

    fn fill(&self, shard: &Shard, inputs: &mut [f32], targets: &mut [f32]) {
        let mut rows = inputs.as_chunks_mut::<CUES>().0.iter_mut().zip(targets.as_chunks_mut().0);
        self.draw(shard.rows.len(), shard.seed, &mut |summary, direction| {
            if let Some((cues, target)) = rows.next() {
                *target = objective::target(direction, summary.cues(cues));
            }
        });
    }

    fn loss(&self, outputs: &[f32], targets: &[f32], gradients: &mut [f32]) -> f32 {
        // One head can be learnt more finely than heads agree with one another.
        let blur = if self.any_head { 2.5 } else { 1.5 };
        let rows = outputs.as_chunks().0.iter().zip(targets.as_chunks().0);
        let rows = rows.zip(gradients.as_chunks_mut().0);
        rows.map(|((outputs, target), gradients)| objective::loss(outputs, target, blur, gradients))
            .sum()
    }
}
