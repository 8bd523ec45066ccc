// Runs after the page's own script. It starts one seeded episode, and reports its goal and reward.
addEventListener("load", () => {
  const report = (news) => navigator.sendBeacon("/report", JSON.stringify(news));
  const endEpisode = core.endEpisode;
  core.endEpisode = (...verdict) => {
    endEpisode(...verdict);
    core.endEpisode = () => {};
    core.cover_div.textContent = "Ended";
    core.cover_div.onclick = null;
    report({ reward: WOB_RAW_REWARD_GLOBAL });
  };
  // The scoreboard is no part of the task, and the time limits are shorter than a model's thinking.
  for (const id of ["reward-display", "click-canvas"]) {
    document.getElementById(id).style.display = "none";
  }
  core.EPISODE_MAX_TIME = 2 ** 31 - 1;
  Math.seedrandom(Number(core.QueryString.seed));
  core.startEpisodeReal();
  report({ goal: core.getUtterance() });
});
