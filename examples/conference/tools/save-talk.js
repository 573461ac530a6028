/** @param {{slug: string}} input */
export default function saveTalk({ slug }) {
  const talks = [...document.querySelectorAll('.agenda [id]')].map((talk) => talk.id);
  if (talks.length === 0) throw new Error('Open the agenda page first.');
  if (!talks.includes(slug)) throw new Error(`There is no such talk. Choose from ${talks.join(', ')}.`);
  const saved = [...new Set([...JSON.parse(localStorage.getItem('saved') ?? '[]'), slug])];
  localStorage.setItem('saved', JSON.stringify(saved));
  dispatchEvent(new Event('storage'));
  return { saved };
}
