// The console in headless Chromium, against the server and the tenant that TIDELINE_URL and STAFF_TOKEN name.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { connect, createServer } from 'node:net';
import { after, afterEach, before, test } from 'node:test';
import { chromium } from 'playwright-core';

const { TIDELINE_URL: url, STAFF_TOKEN: staffToken } = process.env;
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const tokens = { staff: staffToken };
const pageErrors = [];
let browser, general, support, warehouse;

async function call(caller, procedure, request = {}) {
  const response = await fetch(`${url}/tideline.v1.${procedure}`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${tokens[caller]}`, 'Content-Type': 'application/json' },
    body: JSON.stringify(request),
  });
  const answer = await response.json();
  assert.ok(response.ok, answer.message);
  return answer;
}

const operate = (caller, method, request) => call(caller, `OperationService/${method}`, request);
const place = (page, name) => page.locator('.place:not(.person)', { hasText: name });
const message = (page, text) => page.locator('.message', { hasText: text });

async function open(address) {
  const page = await browser.newPage();
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => pageErrors.push(error.message));
  page.on('console', (line) => line.text().includes('Content Security Policy') && pageErrors.push(line.text()));
  await page.goto(address);
  return page;
}

async function signIn(caller, server = url) {
  const page = await open(`${server}/console#token=${tokens[caller]}`);
  await page.locator('[data-status=live]').waitFor();
  return page;
}

async function write(page, label, text) {
  await page.getByRole('textbox', { name: label }).fill(text);
  await page.keyboard.press('Enter');
  await message(page, text).waitFor();
}

/** Stands between one browser and the server, so that a test can cut the line. */
async function line() {
  const sockets = new Set();
  let cut = false;
  const proxy = createServer((near) => {
    if (cut) return near.destroy();
    const far = connect(new URL(url).port, new URL(url).hostname);
    for (const socket of [near, far]) sockets.add(socket.on('error', () => socket.destroy()).unref());
    near.pipe(far).pipe(near);
  }).unref();
  await new Promise((listening) => proxy.listen(0, '127.0.0.1', listening));
  const setCut = (value) => {
    cut = value;
    sockets.forEach((socket) => socket.destroy());
  };
  return { url: `http://127.0.0.1:${proxy.address().port}`, setCut };
}

const flaky = await line();

before(async () => {
  const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  await operate('staff', 'CreateTenant', { name: '<b>Shop</b>' });
  for (const id of ['support', 'warehouse', 'finance']) {
    await operate('staff', 'AddMember', { id, displayName: id });
    tokens[id] = (await call('staff', 'ServerService/IssueToken', { memberId: id })).token;
  }
  general = (await operate('staff', 'CreateChannel', { name: 'general' })).channel.id;
  [support, warehouse] = await Promise.all([signIn('support'), signIn('warehouse', flaky.url)]);
});

afterEach(() => assert.deepEqual(pageErrors, []));
after(() => browser.close());

test('the token leaves the address bar and outlasts a reload', async () => {
  assert.equal(support.url(), `${url}/console`);
  await support.reload();
  await support.locator('[data-status=live]').waitFor();
  assert.equal(await support.locator('.tenant').textContent(), '<b>Shop</b>');
});

test('a private message reaches one member and not the other, and reading it clears the badge', async () => {
  const { channel } = await operate('staff', 'CreateChannel', { name: 'refunds', private: true, memberIds: ['support', 'finance'] });
  await operate('finance', 'SendMessage', { channelId: channel.id, text: '<@support> approved in private' });
  await operate('finance', 'SendMessage', { channelId: general, text: 'a later public message' });

  await place(support, 'refunds').locator('.mentions').waitFor();
  assert.deepEqual(await place(support, 'refunds').locator('.badge').allTextContents(), ['@1', '1']);
  // A stream is in order, so with the later message shown, the private one is not still on its way.
  await message(warehouse, 'a later public message').waitFor();
  assert.doesNotMatch(await warehouse.locator('body').textContent(), /refunds|approved/);

  await place(support, 'refunds').click();
  await message(support, '@support approved in private').waitFor();
  await place(support, 'refunds').locator('.mentions').waitFor({ state: 'detached' });
  assert.equal(await place(support, 'refunds').locator('.badge').count(), 0);
  const { readStates } = await call('support', 'ServerService/GetState');
  assert.equal(readStates.find(({ channelId }) => channelId === channel.id).unreadCount, undefined);

  await operate('staff', 'RemoveChannelMembers', { channelId: channel.id, memberIds: ['support'] });
  await message(support, 'a later public message').waitFor();
  assert.doesNotMatch(await support.locator('body').textContent(), /refunds|approved/);
});

test('markup in a message stays text', async () => {
  const text = '<script>window.ran = 1</script><img src=x onerror="window.ran = 1">';
  await write(support, 'Message #general', text);
  assert.equal(await message(warehouse, text).locator('.text').textContent(), text);
  assert.equal(await warehouse.locator('#app script, .text img').count(), 0);
  assert.equal(await warehouse.evaluate(() => window.ran), undefined);
});

test('typing, presence, threads, reactions and emoji show on the other side', async () => {
  await warehouse.locator('.person', { hasText: 'support' }).getByText('online').waitFor();
  await support.getByRole('textbox').fill('wait');
  await warehouse.getByText('support is typing').waitFor();

  await operate('staff', 'AddEmoji', { name: 'dot', image: PIXEL });
  await write(support, 'Message #general', 'a question');
  await message(warehouse, 'a question').hover();
  await message(warehouse, 'a question').getByLabel('Reply in thread').click();
  await write(warehouse, 'Reply', 'an answer');
  await message(support, 'a question').getByText('1 reply').waitFor();

  await message(support, 'a question').hover();
  await message(support, 'a question').getByLabel('React').click();
  await support.getByAltText(':dot:').click();
  await warehouse.waitForFunction(() => document.querySelector('.reaction img')?.naturalWidth === 1);
  await support.locator('.reaction').click();
  await warehouse.locator('.channel .reaction').waitFor({ state: 'detached' });
});

test('a member catches up after losing its connection', async () => {
  flaky.setCut(true);
  await warehouse.locator('[data-status=reconnecting]').waitFor();
  await operate('finance', 'SendMessage', { channelId: general, text: 'sent during the outage' });
  flaky.setCut(false);
  await message(warehouse, 'sent during the outage').waitFor();
});

test('the explorer shows a live event and its record, and filters by type and brand', async () => {
  const [workspaceId, brandId] = [randomUUID(), randomUUID()];
  await operate('staff', 'PutWorkspace', { id: workspaceId, name: 'Retail' });
  await operate('staff', 'PutBrand', { id: brandId, name: 'Outdoor', workspaceId });
  const staff = await signIn('staff');
  const types = () => staff.locator('.event .type').allTextContents();

  await operate('staff', 'PutRecord', { entity: 'order', id: 'o-1', brandId, fields: '{"total":12345678901234567890.10}' });
  await staff.locator('.event', { hasText: 'order.created' }).click();
  assert.match(await staff.locator('.objects .json').textContent(), /"total": 12345678901234567890\.10/);

  await staff.getByLabel('Brand').selectOption('Outdoor');
  await staff.locator('.event', { hasText: 'tenant.created' }).waitFor({ state: 'detached' });
  assert.deepEqual(await types(), ['order.created', 'brand.created']);
  await staff.getByLabel('Types').fill('Order');
  await staff.keyboard.press('Enter');
  await staff.getByText('types must be').waitFor();
  await staff.getByLabel('Types').fill('order.*');
  await staff.keyboard.press('Enter');
  await staff.locator('.event').waitFor();
  assert.deepEqual(await types(), ['order.created']);
});

test('a grant opens the history of a scope in the explorer, which pages backwards', async () => {
  const workspaceId = randomUUID();
  await operate('staff', 'PutWorkspace', { id: workspaceId, name: 'Wholesale' });
  const events = Array.from({ length: 250 }, (_, index) => ({ type: 'crate.counted', objectIds: [`c-${index}`], workspaceId }));
  await operate('staff', 'Publish', { events });
  await support.getByRole('link', { name: 'Events' }).click();
  await support.getByText('Nothing older is kept').waitFor();
  const crates = support.locator('.event', { hasText: 'crate.counted' });
  assert.equal(await crates.count(), 0);

  await operate('staff', 'Grant', { memberId: 'support', workspaceId });
  await support.getByText('Load older events').click();
  await support.getByText('Nothing older is kept').waitFor();
  assert.deepEqual(await crates.locator('code').allTextContents(), events.map(({ objectIds }) => objectIds[0]).reverse());
});

test('a member joins a channel in opt-in mode, and edits and deletes a message', async () => {
  await operate('staff', 'SetChannelMode', { mode: 'CHANNEL_MODE_OPT_IN' });
  await place(warehouse, 'general').getByText('Join').click();
  await write(warehouse, 'Message #general', 'first draft');
  await message(warehouse, 'first draft').hover();
  await message(warehouse, 'first draft').getByLabel('Edit').click();
  await write(warehouse, 'Message #general', 'second draft');
  assert.equal(await message(warehouse, 'draft').locator('.text').textContent(), 'second draft (edited)');
  warehouse.once('dialog', (dialog) => dialog.accept());
  await message(warehouse, 'draft').hover();
  await message(warehouse, 'draft').getByLabel('Delete').click();
  await message(warehouse, 'draft').waitFor({ state: 'detached' });
});

test('a member resyncs when it was removed and added again during an outage', async () => {
  flaky.setCut(true);
  await warehouse.locator('[data-status=reconnecting]').waitFor();
  await operate('staff', 'RemoveMember', { id: 'warehouse' });
  await operate('staff', 'DeleteChannel', { id: general });
  await operate('staff', 'AddMember', { id: 'warehouse' });
  const { channel } = await operate('staff', 'CreateChannel', { name: 'afresh', memberIds: ['warehouse'] });
  flaky.setCut(false);
  await place(warehouse, 'afresh').waitFor();
  assert.equal(await place(warehouse, 'general').count(), 0);
  await operate('warehouse', 'SendMessage', { channelId: channel.id, text: 'live again' });
  await message(warehouse, 'live again').waitFor();
});

test('a removed member is signed out, and a wrong token is refused with the reason', async () => {
  await operate('staff', 'RemoveMember', { id: 'warehouse' });
  await warehouse.getByText('Signed out:').waitFor();
  assert.equal(await warehouse.evaluate(() => sessionStorage.getItem('tideline.token')), null);
  await warehouse.getByLabel('Token').fill('a.b.c');
  await warehouse.keyboard.press('Enter');
  await warehouse.getByText('the token is not valid').waitFor();
});
